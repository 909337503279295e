#include "spline/spline_grid.h"

#include <algorithm>
#include <cstring>

#include "platform/parallel.h"
#include "spline/holes.h"
#include "spline/host_kernels.h"

namespace splinecast {
namespace grid_maths {
using namespace language;

// A sample of each of several lines. One line alone would wait for each step of its recursion.
struct Lanes {
  using Four [[gnu::vector_size(16)]] = float;
  static constexpr size_t count = 16;
  Four a, b, c, d;

  Lanes(float all = 0) : Lanes(Four{} + all, Four{} + all, Four{} + all, Four{} + all) {}
  Lanes(Four its_a, Four its_b, Four its_c, Four its_d) : a(its_a), b(its_b), c(its_c), d(its_d) {}
  Lanes operator+(const Lanes& other) const { return {a + other.a, b + other.b, c + other.c, d + other.d}; }
  Lanes operator-(const Lanes& other) const { return {a - other.a, b - other.b, c - other.c, d - other.d}; }
  friend Lanes operator*(float factor, const Lanes& it) {
    return {factor * it.a, factor * it.b, factor * it.c, factor * it.d};
  }
};

#define SAMPLE Lanes
#define RESOURCES Lanes* grid
#define PASS grid
#include "core/prefilter.h"
#undef SAMPLE
#undef RESOURCES
#undef PASS
static_assert(PADDING == grid_padding);
}  // namespace grid_maths

namespace {

using grid_maths::Lanes;
using Pair = glm::vec<2, size_t>;  // for the lines of a bundle, and along them

// Four floats of each of four rows become four of each column.
void transpose_square(const float* from, size_t from_stride, float* to, size_t to_stride) {
  std::array<Lanes::Four, 4> rows;
  for (size_t i = 0; i < 4; ++i) std::memcpy(&rows[i], from + i * from_stride, sizeof rows[i]);
  for (int round = 0; round < 2; ++round) {
    rows = {
        __builtin_shufflevector(rows[0], rows[2], 0, 4, 1, 5), __builtin_shufflevector(rows[0], rows[2], 2, 6, 3, 7),
        __builtin_shufflevector(rows[1], rows[3], 0, 4, 1, 5), __builtin_shufflevector(rows[1], rows[3], 2, 6, 3, 7)};
  }
  for (size_t i = 0; i < 4; ++i) std::memcpy(to + i * to_stride, &rows[i], sizeof rows[i]);
}

// One of each pair of strides is 1.
[[gnu::always_inline, gnu::flatten]] inline void copy_bundle(const float* from, Pair from_stride, float* to,
                                                             Pair to_stride, Pair count) {
  size_t i = 0;
  for (; count.x == Lanes::count && from_stride.x == to_stride.x && i < count.y; ++i) {
    __builtin_prefetch(from + i * from_stride.y + 2 * Lanes::count);
    std::memcpy(to + i * to_stride.y, from + i * from_stride.y, sizeof(Lanes));
  }
  for (; count.x == Lanes::count && i + 4 <= count.y; i += 4) {
    for (size_t j = 0; j < Lanes::count; j += 4) {
      transpose_square(from + j * from_stride.x + i * from_stride.y, from_stride.x * from_stride.y,
                       to + j * to_stride.x + i * to_stride.y, to_stride.x * to_stride.y);
    }
  }
  for (; i < count.y; ++i) {
    for (size_t j = 0; j < count.x; ++j)
      to[j * to_stride.x + i * to_stride.y] = from[j * from_stride.x + i * from_stride.y];
  }
}

// The lines along `axis` in one sheet of the padded grid: a plane of constant z, or for z's own lines of constant y.
// Axes before `axis` are already padded. Lines go through a scratch block in bundles.
void extend_sheet(SplineGrid& grid, int axis, size_t sheet, Filter filter, Edge edge) {
  const glm::vec<3, size_t> size(grid.size);
  const glm::vec<3, size_t> stride(1, size.x, size.x * size.y);
  const int inner = axis == 0 ? 1 : 0;
  const size_t margin = axis == 0 ? grid_padding : 0;
  const int count = grid.size[axis] - 2 * grid_padding;
  const grid_maths::Line line{grid_padding, 1, count, static_cast<int>(edge)};
  std::vector<Lanes> scratch(size[axis]);
  auto* const bundle = reinterpret_cast<float*>(scratch.data());
  for (size_t at = margin; at < size[inner] - margin; at += Lanes::count) {
    float* first = &grid.coefficients[sheet * stride[axis == 2 ? 1 : 2] + at * stride[inner]];
    const Pair taken(std::min(Lanes::count, size[inner] - margin - at), count);
    const Pair in_grid(stride[inner], stride[axis]), in_bundle(1, Lanes::count);
    copy_bundle(first + grid_padding * stride[axis], in_grid, bundle + grid_padding * Lanes::count, in_bundle, taken);
    if (is_prefiltered(filter)) grid_maths::prefilter(scratch.data(), line);
    grid_maths::pad(scratch.data(), line);
    copy_bundle(bundle, in_bundle, first, in_grid, {taken.x, size[axis]});
  }
}

}  // namespace

SplineGrid make_spline_grid(const SampleRows& samples, glm::ivec3 dims, Filter filter, Edges edges) {
  SplineGrid grid{dims + 2 * grid_padding};
  grid.coefficients.resize(voxel_count(grid.size));
  const auto each_sheet = [&](int axis, int count, const auto& work) {
    parallel_for(count, 1 + 65536 / (voxel_count(grid.size) / grid.size[axis]), [&](size_t begin, size_t end) {
      for (size_t sheet = begin; sheet < end; ++sheet) work(sheet);
    });
  };
  const auto read_plane = [&](size_t z) {
    for (int y = 0; y < dims.y; ++y) {
      const size_t row = (z + grid_padding) * grid.size.y + y + grid_padding;
      samples.read(z * dims.y + y, {&grid.coefficients[row * grid.size.x + grid_padding], static_cast<size_t>(dims.x)});
    }
  };
  std::optional<Holes> holes;
  if (samples.fill_range) {
    each_sheet(2, dims.z, read_plane);
    holes.emplace(grid, edges, *samples.fill_range);
  }
  // All that can be done to a plane is done while it is in the cache.
  each_sheet(2, dims.z, [&](size_t z) {
    if (!holes) read_plane(z);
    for (int axis = 0; axis < 2; ++axis) extend_sheet(grid, axis, z + grid_padding, filter, edges[axis]);
  });
  each_sheet(1, grid.size.y, [&](size_t y) { extend_sheet(grid, 2, y, filter, edges[2]); });
  if (holes) holes->mark(grid);
  return grid;
}

glm::ivec3 packed_size(glm::ivec3 size) { return host_kernels::packed_size(size); }

LargeVector<glm::vec4> pack(const SplineGrid& grid, Filter filter) {
  const glm::ivec3 size = grid.size;
  const glm::ivec3 count = packed_size(size);
  LargeVector<glm::vec4> rows(voxel_count(count), glm::vec4(0));
  parallel_for(size.z, 1, [&](size_t z, size_t /*end*/) {
    for (size_t x = 0; x + 3 < static_cast<size_t>(size.x); ++x) {
      for (size_t y = 0; y < static_cast<size_t>(size.y); ++y) {
        const host_kernels::vec4 row = host_kernels::load4(&grid.coefficients[(z * size.y + y) * size.x + x], 0);
        // packed_index, in 64 bits.
        rows[(x * count.z + z) * count.y + y] =
            std::bit_cast<glm::vec4>(host_kernels::pack_row(static_cast<int>(filter), row).lanes);
      }
    }
  });
  return rows;
}

}  // namespace splinecast
