// Which level of each layer a picture needs, at each depth.
#pragma once

#include "render/volume_store.h"

namespace splinecast {

// The part of the view, up to a depth, in which each layer has one level.
struct Cascade {
  double far = INFINITY;    // ahead of the eye, in the first layer's world units
  std::vector<int> levels;  // by layer
};

// Nearest first. `height` is the picture's, in pixels. Each level gives at least a voxel to a pixel at
// the camera's target, or at that distance doubled or halved. Borders lie between these, so none cuts what is looked
// at.
std::vector<Cascade> cascades_for(const Scene& scene, const GridInfo& first, const DeviceVolumes& volumes, int height);

// The same for a fixed `pixel`, in the first layer's world units.
int level_for(const DeviceVolumes& volumes, size_t layer, const GridInfo& first, double pixel);

}  // namespace splinecast
