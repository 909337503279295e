// The kernels of a frame. Each is compiled only for the choices that it looks at.
#pragma once

#include <span>

#include "gpu/kernel_spec.h"
#include "scene/scene.h"

namespace splinecast {

struct PassChoices {
  Mode mode = Mode::composite;
  Shading shading = Shading::headlight;
  Fetch fetch = Fetch::buffer;
  bool skip = true;
  bool knot_transfer = false;
  bool cuts = false;
  gpu::Api api = gpu::Api::gl;
  bool software = false;
  bool large = false;  // see is_large
  bool paged = false;
};

struct LayerChoices {
  Filter filter = Filter::cubic;
  bool smooth_labels = false;
  bool surfaces = false;
  bool holes = false;
  bool wraps = false;  // it is drawn beyond its own period
  bool adds = false;
  bool gradient_opacity = false;
  bool outline = false;
  bool most_opaque = false;  // see kernels/passes/project.h

  // A FILTER_ constant.
  int kind() const { return static_cast<int>(filter) + (smooth_labels ? 1 : 0); }
  // Whether it looks at `block_map`.
  bool skips(const PassChoices& pass) const;
};

// For one layer alone. Slots: rays, planes, counts, extras, table, block_map, grid. Flat modes have values for rays,
// and cells for table.
gpu::KernelSpec march_kernel(const PassChoices& pass, const LayerChoices& layer);
// For the media and surfaces of a pool. The same slots, with layer_table before grid.
gpu::KernelSpec layers_kernel(const PassChoices& pass, std::span<const LayerChoices> layers, bool paints, bool holes);
// Slots: rays, planes, values, extras.
gpu::KernelSpec tint_kernel(Mode mode);
// Slots: marks, block_map, bounds, cells, extras, table.
gpu::KernelSpec occupancy_kernel(const PassChoices& pass, const LayerChoices& layer);
// Slots: rays (or values), planes, extras, block_map, layer_table, marks, reports. `carried` is the plane that says
// what a ray has absorbed, or 0 where `rays` does.
gpu::KernelSpec reach_kernel(const PassChoices& pass, std::span<const LayerChoices> layers, int carried);
// Slots: coarse, extras, grid. With pages, block_map, marks, reports and filled come before grid.
gpu::KernelSpec extinction_kernel(const PassChoices& pass, const LayerChoices& layer);
// Slots: rough, coarse.
gpu::KernelSpec smooth_kernel();
// Slots: rays, planes.
gpu::KernelSpec clear_kernel();
// Slots: planes, spheres.
gpu::KernelSpec spheres_kernel(Shading shading, bool paint);
// Slots: picture, history, rays, planes, extinction.
gpu::KernelSpec resolve_kernel(const PassChoices& pass);

struct PathChoices {
  bool pooled = false;
  bool paints = false;
  bool holes = false;
  bool solids = false;
  bool glossy_media = false;
  bool sky_map = false;
  int lights = 0;
};
// `layers` are the media and then the surfaces. Slots: film, counts, extras, layer_table, block_map, grid. With pages,
// marks and reports come before grid.
gpu::KernelSpec paths_kernel(const PassChoices& pass, std::span<const LayerChoices> layers, const PathChoices& path);
// Slots: block_map, bounds, extras.
gpu::KernelSpec majorants_kernel();
// Slots: picture, rays, planes, film.
gpu::KernelSpec develop_kernel();

}  // namespace splinecast
