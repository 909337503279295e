// What a scene's clips, crop and cutaway leave of it.
#pragma once

#include "scene/scene.h"

namespace splinecast {

// Each plane keeps the points p with dot(xyz, p) <= w.
struct Cuts {
  Cuts() = default;
  // In the world. `first` is the first layer's grid. A side of the crop that has not been moved cuts nothing.
  Cuts(const Scene& scene, const GridInfo& first);

  std::vector<glm::dvec4> planes;  // a point must be kept by all of these,
  std::vector<glm::dvec4> corner;  // and by one of these three, if there are any

  bool keeps(glm::dvec3 point) const;
  // Without those that take nothing from the box from `low` to `high`.
  Cuts within(glm::dvec3 low, glm::dvec3 high) const;
  // The same cuts in a grid's indices.
  Cuts in_voxels(const glm::dmat4& world_from_voxel) const;
};

// 1 or -1 along each of the world's axes, from the cutaway's point towards the eye. 0 where there is no cutaway.
glm::dvec3 cutaway_side(const Scene& scene);

}  // namespace splinecast
