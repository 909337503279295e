#include "spline/exported_grid.h"

#include <climits>
#include <cmath>

#include "base/error.h"
#include "spline/device_grid.h"
#include "spline/host_kernels.h"

namespace splinecast {

CoefficientArray::CoefficientArray(std::span<const Volume> components, Filter filter, Fetch fetch, Edges edges) {
  require_compatible(filter, fetch);
  if (components.size() > 1 && fetch != Fetch::buffer) fail_usage("several components need --fetch buffer");
  // The sampler's fastest axis is the volume's z: see kernels/core/exported.h.
  const glm::ivec3 dims(components[0].dims.z, components[0].dims.y, components[0].dims.x);
  const glm::ivec3 size = dims + 2 * padding_of(filter);
  if (voxel_count(fetch == Fetch::packed ? packed_size(size) : size) * components.size() > INT_MAX) {
    fail("{}: the grid is too large for the exported sampler, whose indices have 32 bits", components[0].name);
  }
  GridView view{{}, {dims, glm::dmat4(1), {edges[2], edges[1], edges[0]}}};
  for (const Volume& volume : components) {
    const double largest = std::max(-volume.statistics.min, volume.statistics.max);
    if (largest > 1e36 || (largest > 0 && largest < 1e-30)) {
      fail("{}: the exported sampler has floats, which do not hold values of the size {:g}", volume.name, largest);
    }
    // The header knows of no offset or scale.
    const VoxelView turned = volume.view().transposed({2, 1, 0});
    const Coding fitted = linear_coding(turned, volume.statistics, filter);
    view.add(turned, volume.statistics, {.least = fitted.least * fitted.scale});
  }
  SplineGrid grid = make_spline_grid<float>(view.components, dims, filter, view.geometry.edges);
  if (std::exchange(grid.has_holes, false)) {
    for (float& coefficient : grid.coefficients) {
      if (host_kernels::has_mark(coefficient)) coefficient = NAN;
    }
  }
  if (fetch == Fetch::packed) {
    const glm::ivec3 rows = packed_size(size);
    shape = {rows.x, rows.z, rows.y, 4};
    packed = pack(grid, filter);
  } else {
    shape = {size.z, size.y, size.x};
    plain = std::move(grid.coefficients);
  }
}

std::string_view CoefficientArray::bytes() const {
  const std::span<const std::byte> all = packed.empty() ? gpu::bytes_of(plain) : gpu::bytes_of(packed);
  return {reinterpret_cast<const char*>(all.data()), all.size()};
}

}  // namespace splinecast
