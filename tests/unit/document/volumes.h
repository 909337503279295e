#pragma once

#include <functional>
#include <glm/glm.hpp>

#include "data/meaning.h"

namespace splinecast {

inline Volume volume_from(glm::ivec3 dims, const std::function<double(glm::dvec3)>& value_at_index) {
  Volume volume({}, block_from(dims, value_at_index));
  decide_meaning(volume);
  return volume;
}

// The same object in RAS, stored in LPS with its axes in the order z, x, y, and z reversed.
inline Volume stored_otherwise(const Volume& ras) {
  const auto old_index = [&](glm::dvec3 i) { return glm::dvec3(i.y, i.z, ras.dims.z - 1 - i.x); };
  Volume other = volume_from({ras.dims.z, ras.dims.x, ras.dims.y}, [&](glm::dvec3 index) {
    const glm::ivec3 old = old_index(index);
    return ras.value(ras.index(old.x, old.y, old.z));
  });
  const auto lps = [&](glm::dvec3 index) { return ras.world(old_index(index)) * glm::dvec3(-1, -1, 1); };
  for (int axis = 0; axis < 3; ++axis) other.world_from_voxel[axis] = {lps(glm::dmat3(1)[axis]) - lps({0, 0, 0}), 0};
  other.world_from_voxel[3] = {lps({0, 0, 0}), 1};
  other.space = Space::lps;
  return other;
}

}  // namespace splinecast
