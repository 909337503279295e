#include "spline/spline_grid.h"

#include <algorithm>

#include "platform/parallel.h"
#include "spline/holes.h"
#include "spline/host_kernels.h"

namespace splinecast {
namespace grid_maths {
using namespace language;
#define RESOURCES float* grid
#define PASS grid
#include "core/prefilter.h"
#undef RESOURCES
#undef PASS
static_assert(PADDING == grid_padding);
}  // namespace grid_maths

namespace {

// Axes before `axis` are already padded. Lines go through a scratch block in bundles that share cache lines.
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
  const size_t bundle = axis == 0 ? 1 : std::min<size_t>(16, lines);

  parallel_for(size[outer] - 2 * outer_margin, 1 + 65536 / (lines * length), [&](size_t begin, size_t end) {
    std::vector<float> scratch(bundle * length);
    for (size_t sheet = begin; sheet < end; ++sheet) {
      for (size_t line = 0; line < lines; line += bundle) {
        float* first =
            &grid.coefficients[(sheet + outer_margin) * stride[outer] + (line + inner_margin) * stride[inner]];
        const size_t width = std::min(bundle, lines - line);
        for (size_t i = grid_padding; i < length - grid_padding; ++i) {
          for (size_t j = 0; j < width; ++j) scratch[j * length + i] = first[i * stride[axis] + j];
        }
        for (size_t j = 0; j < width; ++j) {
          float* samples = &scratch[j * length + grid_padding];
          if (is_prefiltered(filter)) grid_maths::prefilter(samples, {0, 1, count, static_cast<int>(edge)});
          grid_maths::pad(samples, {0, 1, count, static_cast<int>(edge)});
        }
        for (size_t i = 0; i < length; ++i) {
          for (size_t j = 0; j < width; ++j) first[i * stride[axis] + j] = scratch[j * length + i];
        }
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
