// The kernels of a frame. Each is compiled only for the choices that it looks at.
#pragma once

#include "gpu/kernel_spec.h"
#include "scene/scene.h"

namespace splinecast {

struct PassChoices {
  Mode mode = Mode::composite;
  Shading shading = Shading::headlight;
  Filter filter = Filter::cubic;
  Fetch fetch = Fetch::buffer;
  bool holes = false;
  bool skip = true;
  bool gradient_opacity = false;
  bool knot_transfer = false;
  bool overlay = false;
  bool overlay_holes = false;
  Filter overlay_filter = Filter::cubic;
  gpu::Api api = gpu::Api::gl;
  bool large = false;  // see is_large
};

// Slots: rays, layers, counts, extras, table, block_map, overlay_grid, grid.
gpu::KernelSpec march_kernel(const PassChoices& choices);
// Slots: block_map, bounds, overlay_bounds, extras, table.
gpu::KernelSpec occupancy_kernel(const PassChoices& choices);
// Slots: coarse, extras, grid.
gpu::KernelSpec extinction_kernel(const PassChoices& choices);
// Slots: rough, coarse.
gpu::KernelSpec smooth_kernel();
// Slots: rays, layers.
gpu::KernelSpec clear_kernel();
// Slots: layers, spheres.
gpu::KernelSpec spheres_kernel(Shading shading, bool particles, bool paint);
// Slots: picture, history, rays, layers, extras, extinction.
gpu::KernelSpec resolve_kernel(const PassChoices& choices);

}  // namespace splinecast
