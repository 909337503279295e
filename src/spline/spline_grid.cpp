#include "spline/spline_grid.h"

#include "platform/parallel.h"
#include "spline/holes.h"
#include "spline/host_kernels.h"
#include "spline/line_bundles.h"

namespace splinecast {
namespace {

static_assert(PADDING == grid_padding);

// The lines along `axis` in one sheet of the padded grid: a plane of constant z, or for z's own lines of constant y.
// Axes before `axis` are already padded.
template <typename T>
void extend_sheet(SplineGridOf<T>& grid, int axis, size_t sheet, Filter filter, Edge edge) {
  const glm::vec<3, size_t> size(grid.size);
  const glm::vec<3, size_t> stride(1, size.x, size.x * size.y);
  const int inner = axis == 0 ? 1 : 0;
  const size_t margin = axis == 0 ? grid.padding : 0;
  const int count = grid.size[axis] - 2 * grid.padding;
  const size_t first = sheet * stride[axis == 2 ? 1 : 2] + margin * stride[inner] + grid.padding * stride[axis];
  line_bundles::Prefilter<T> maths;
  line_bundles::in_bundles(&grid.coefficients[first], {stride[inner], stride[axis]}, {size[inner] - 2 * margin, count},
                           grid.padding, [&](line_bundles::Lanes<T>* bundle) {
                             const typename decltype(maths)::Line line{0, 1, count, static_cast<int>(edge)};
                             if (is_prefiltered(filter)) maths.prefilter(bundle, static_cast<int>(filter), line);
                             maths.pad(bundle, line, grid.padding);
                           });
}

template <typename T>
SplineGridOf<T> make_component(const SampleRows& samples, glm::ivec3 dims, Filter filter, Edges edges) {
  const int padding = padding_of(filter);
  SplineGridOf<T> grid{.size = dims + 2 * padding, .padding = padding};
  grid.coefficients.resize(voxel_count(grid.size));
  const auto each_sheet = [&](int axis, int count, const auto& work) {
    parallel_for(count, 1 + 65536 / (voxel_count(grid.size) / grid.size[axis]), [&](size_t begin, size_t end) {
      for (size_t sheet = begin; sheet < end; ++sheet) work(sheet);
    });
  };
  const auto read_plane = [&](size_t z) {
    for (int y = 0; y < dims.y; ++y) {
      const size_t row = (z + padding) * grid.size.y + y + padding;
      const std::span<T> room(&grid.coefficients[row * grid.size.x + padding], dims.x);
      if constexpr (std::is_same_v<T, float>) {
        samples.read(z * dims.y + y, room);
      } else {
        samples.read_doubles(z * dims.y + y, room);
      }
    }
  };
  std::optional<Holes<T>> holes;
  if (samples.fill_range) {
    each_sheet(2, dims.z, read_plane);
    holes.emplace(grid, edges, *samples.fill_range);
  }
  // All that can be done to a plane is done while it is in the cache.
  each_sheet(2, dims.z, [&](size_t z) {
    if (!holes) read_plane(z);
    for (int axis = 0; axis < 2; ++axis) extend_sheet(grid, axis, z + padding, filter, edges[axis]);
  });
  each_sheet(1, grid.size.y, [&](size_t y) { extend_sheet(grid, 2, y, filter, edges[2]); });
  if (holes) holes->mark(grid);
  return grid;
}

}  // namespace

template <typename T>
SplineGridOf<T> make_spline_grid(std::span<const SampleRows> components, glm::ivec3 dims, Filter filter, Edges edges) {
  SplineGridOf<T> all = make_component<T>(components[0], dims, filter, edges);
  const size_t each = all.coefficients.size();
  all.coefficients.resize(each * components.size());
  for (size_t c = 1; c < components.size(); ++c)
    std::ranges::copy(make_component<T>(components[c], dims, filter, edges).coefficients, &all.coefficients[c * each]);
  return all;
}
template SplineGridOf<float> make_spline_grid(std::span<const SampleRows>, glm::ivec3, Filter, Edges);
template SplineGridOf<double> make_spline_grid(std::span<const SampleRows>, glm::ivec3, Filter, Edges);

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
