#include "spline/exported_grid.h"

#include <climits>
#include <cmath>

#include "base/error.h"
#include "spline/device_grid.h"
#include "spline/host_kernels.h"

namespace splinecast {

CoefficientArray::CoefficientArray(const Volume& volume, Filter filter, Fetch fetch, Edges edges) {
  require_compatible(filter, fetch);
  // The sampler's fastest axis is the volume's z: see kernels/core/exported.h.
  const VoxelView turned = volume.view().transposed({2, 1, 0});
  const glm::ivec3 size = turned.dims + 2 * grid_padding;
  if (voxel_count(fetch == Fetch::packed ? packed_size(size) : size) > INT_MAX) {
    fail("{}: the grid is too large for the exported sampler, whose indices have 32 bits", volume.name);
  }
  const double largest = std::max(-volume.statistics.min, volume.statistics.max);
  if (largest > 1e36 || (largest > 0 && largest < 1e-30)) {
    fail("{}: the exported sampler has floats, which do not hold values of the size {:g}", volume.name, largest);
  }
  // The header knows of no offset or scale.
  const Coding fitted = linear_coding(turned, volume.statistics, filter);
  const Coding plain_coding{.least = fitted.least * fitted.scale};
  SplineGrid grid =
      make_spline_grid({turned, volume.statistics, plain_coding}, turned.dims, filter, {edges[2], edges[1], edges[0]});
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
