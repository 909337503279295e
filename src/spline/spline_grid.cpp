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

using Pair = glm::vec<2, size_t>;  // for the lines of a bundle, and along them

[[gnu::always_inline]] inline void copy_sheet(const float* from, Pair from_stride, float* to, Pair to_stride,
                                              Pair count) {
  constexpr size_t lanes = grid_maths::Lanes::count;
  for (size_t i = 0; i < count.y; ++i, from += from_stride.y, to += to_stride.y) {
    if (count.x < lanes) {
      for (size_t j = 0; j < count.x; ++j) to[j * to_stride.x] = from[j * from_stride.x];
    } else if (from_stride.x == to_stride.x) {
      __builtin_prefetch(from + 2 * lanes);
      std::memcpy(to, from, lanes * sizeof(float));
    } else {
#pragma GCC unroll 16
      for (size_t j = 0; j < lanes; ++j) to[j * to_stride.x] = from[j * from_stride.x];
    }
  }
}

// Axes before `axis` are already padded. Lines go through a scratch block in bundles.
void extend_axis(SplineGrid& grid, int axis, Filter filter, Edge edge) {
  const glm::vec<3, size_t> size(grid.size);
  const glm::vec<3, size_t> stride(1, size.x, size.x * size.y);
  const int inner = axis == 0 ? 1 : 0;
  const int outer = axis == 2 ? 1 : 2;
  const size_t inner_margin = inner < axis ? 0 : grid_padding;
  const size_t outer_margin = outer < axis ? 0 : grid_padding;
  const size_t length = size[axis];
  const int count = grid.size[axis] - 2 * grid_padding;
  const size_t lines = size[inner] - 2 * inner_margin;
  const grid_maths::Line line{grid_padding, 1, count, static_cast<int>(edge)};
  constexpr size_t lanes = grid_maths::Lanes::count;

  parallel_for(size[outer] - 2 * outer_margin, 1 + 65536 / (lines * length), [&](size_t begin, size_t end) {
    std::vector<grid_maths::Lanes> scratch(length);
    auto* const bundle = reinterpret_cast<float*>(scratch.data());
    for (size_t sheet = begin; sheet < end; ++sheet) {
      for (size_t at = 0; at < lines; at += lanes) {
        float* first = &grid.coefficients[(sheet + outer_margin) * stride[outer] + (at + inner_margin) * stride[inner]];
        const Pair taken(std::min(lanes, lines - at), count);
        const Pair in_grid(stride[inner], stride[axis]), in_bundle(1, lanes);
        copy_sheet(first + grid_padding * stride[axis], in_grid, bundle + grid_padding * lanes, in_bundle, taken);
        if (is_prefiltered(filter)) grid_maths::prefilter(scratch.data(), line);
        grid_maths::pad(scratch.data(), line);
        copy_sheet(bundle, in_bundle, first, in_grid, {taken.x, length});
      }
    }
  });
}

}  // namespace

SplineGrid make_spline_grid(const SampleRows& samples, glm::ivec3 dims, Filter filter, Edges edges) {
  SplineGrid grid{dims + 2 * grid_padding};
  grid.coefficients.resize(voxel_count(grid.size));
  parallel_for(static_cast<size_t>(dims.y) * dims.z, 1 + 65536 / dims.x, [&](size_t begin, size_t end) {
    for (size_t row = begin; row < end; ++row) {
      const size_t padded_row = (row / dims.y + grid_padding) * grid.size.y + row % dims.y + grid_padding;
      samples.read(row, {&grid.coefficients[padded_row * grid.size.x + grid_padding], static_cast<size_t>(dims.x)});
    }
  });
  std::optional<Holes> holes;
  if (samples.fill_range) holes.emplace(grid, edges, *samples.fill_range);
  for (int axis = 0; axis < 3; ++axis) extend_axis(grid, axis, filter, edges[axis]);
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
