#pragma once

#include <glm/glm.hpp>

#include "scene/scene.h"

namespace splinecast {

// A grid's box with the scene's repeats, in world coordinates.
class Box {
 public:
  Box(const Scene& scene, const GridInfo& grid)
      : world_from_voxel_(grid.world_from_voxel), voxels_(glm::dvec3(grid.dims) * glm::dvec3(scene.repeat)) {}

  // From shares along the grid's axes.
  glm::dvec3 point(glm::dvec3 share) const { return world_from_voxel_ * glm::dvec4(share * voxels_ - 0.5, 1); }
  glm::dvec3 centre(const Crop& crop = {}) const { return point((crop.low + crop.high) / 2.0); }
  // How far it reaches from its centre along `direction`, times the length of that.
  double reach(glm::dvec3 direction) const {
    return glm::dot(glm::abs(direction * glm::dmat3(world_from_voxel_)), voxels_) / 2;
  }
  double diagonal() const { return glm::distance(point(glm::dvec3(0)), point(glm::dvec3(1))); }

 private:
  glm::dmat4 world_from_voxel_;
  glm::dvec3 voxels_;
};

}  // namespace splinecast
