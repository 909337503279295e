#include "scene/cuts.h"

#include <algorithm>
#include <glm/glm.hpp>

namespace splinecast {
namespace {

// The plane for points that `old_from_new` takes to its own.
glm::dvec4 mapped_plane(glm::dvec4 plane, const glm::dmat4& old_from_new) {
  const glm::dvec4 negated(1, 1, 1, -1);
  return plane * negated * old_from_new * negated;
}

}  // namespace

glm::dvec3 cutaway_side(const Scene& scene) {
  if (!scene.cutaway) return glm::dvec3(0);
  const Camera& camera = scene.camera;
  const glm::dvec3 to_eye = camera.eye - (camera.ortho > 0 ? camera.target : *scene.cutaway);
  // Rounding must not choose the side in a view along an axis.
  return 2.0 * glm::step(-1e-9 * glm::length(to_eye), to_eye) - 1.0;
}

Cuts::Cuts(const Scene& scene, const GridInfo& first) : planes(scene.clips) {
  const glm::dvec3 extent = glm::dvec3(first.dims) * glm::dvec3(scene.repeat);
  const glm::dvec3 low = scene.crop.low * extent - 0.5, high = scene.crop.high * extent - 0.5;
  const glm::dvec3 side = cutaway_side(scene);
  const glm::dmat4 voxel_from_world = glm::inverse(first.world_from_voxel);
  for (int axis = 0; axis < 3; ++axis) {
    const glm::dvec3 along = glm::dmat3(1)[axis];
    if (scene.crop.low[axis] > 0) planes.push_back(mapped_plane({-along, -low[axis]}, voxel_from_world));
    if (scene.crop.high[axis] < 1) planes.push_back(mapped_plane({along, high[axis]}, voxel_from_world));
    if (scene.cutaway) corner.push_back(side[axis] * glm::dvec4(along, (*scene.cutaway)[axis]));
  }
}

bool Cuts::keeps(glm::dvec3 point) const {
  const auto is_within = [&](const glm::dvec4& plane) { return glm::dot(glm::dvec3(plane), point) <= plane.w; };
  return std::ranges::all_of(planes, is_within) && (corner.empty() || std::ranges::any_of(corner, is_within));
}

Cuts Cuts::within(glm::dvec3 low, glm::dvec3 high) const {
  const auto keeps_all = [&](const glm::dvec4& plane) {
    const glm::dvec3 normal = plane;
    return glm::dot(normal, glm::mix(low, high, glm::greaterThan(normal, glm::dvec3(0)))) <= plane.w;
  };
  Cuts near = *this;
  std::erase_if(near.planes, keeps_all);
  if (std::ranges::any_of(corner, keeps_all)) near.corner.clear();
  return near;
}

Cuts Cuts::in_voxels(const glm::dmat4& world_from_voxel) const {
  Cuts mapped = *this;
  for (auto* list : {&mapped.planes, &mapped.corner}) {
    for (glm::dvec4& plane : *list) plane = mapped_plane(plane, world_from_voxel);
  }
  return mapped;
}

}  // namespace splinecast
