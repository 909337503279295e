// The atoms, bonds and cell edges of a scene, as kernels/core/solid.h reads them.
#pragma once

#include "scene/scene.h"

namespace splinecast {

// Positions are in the first layer's voxels.
struct ListedSolid {
  glm::vec3 start;
  float radius;  // in steps, or in pixels if negative
  glm::vec3 axis;
  float colour;
};

// Of all visible layers. `step` is in the first layer's world units, and `height` is the picture's.
std::vector<ListedSolid> list_solids(const Scene& scene, const LayerVolumes& volumes, double step, int height);

}  // namespace splinecast
