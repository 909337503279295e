#pragma once

#include "spline/grid_stack.h"
#include "spline/spline_grid.h"

namespace splinecast {

// A SplineGrid on the device. Each fetch's storage is made when it is first asked for, and serves both back ends.
class DeviceGrid {
 public:
  // Pads and prefilters on the device.
  DeviceGrid(gpu::Device& device, gpu::Backend& backend, const SampleRows& samples, glm::ivec3 dims, Filter filter,
             Edges edges);
  // Coefficients that the host has made. Of several components or of a quintic, only the plain buffer can be had.
  DeviceGrid(gpu::Device& device, gpu::Backend& backend, const SplineGrid& grid, Filter filter);

  glm::ivec3 size() const { return size_; }  // padded
  Filter filter() const { return filter_; }
  bool has_holes() const { return has_holes_; }

  // What to bind to the slot that `add_sampler` adds.
  const gpu::Resource& storage(gpu::Backend& backend, Fetch fetch);
  // Frees the storage of other fetches, but for the plain buffer.
  void keep_only(Fetch fetch) { stack_.keep_only(fetch); }
  const gpu::Buffer& plain() const { return plain_; }
  GridStack::Member as_member() const { return {&plain_, size_, filter_, has_holes_}; }

 private:
  gpu::Device* device_;
  glm::ivec3 size_;
  Filter filter_;
  bool has_holes_;
  gpu::Buffer plain_;
  GridStack stack_;
};

// Appends the slot `grid` and the defines that kernels/core/sampler.h needs. `fetch` is not `automatic`.
void add_sampler(gpu::KernelSpec& spec, Filter filter, Fetch fetch, bool has_holes = false);

// Fails as wrong usage where the two do not go together.
void require_compatible(Filter filter, Fetch fetch);
bool compatible(Filter filter, Fetch fetch);

// Device memory of a DeviceGrid of padded `size` that serves `fetch`.
size_t grid_bytes(glm::ivec3 size, Fetch fetch);
// Whether that grid is within the device's limits on one texture or buffer, and its indices within 32 bits.
bool within_limits(const gpu::DeviceInfo& info, glm::ivec3 size, Fetch fetch);

}  // namespace splinecast
