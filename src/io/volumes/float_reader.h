// For readers that give one frame as floats, and have yet to become a VolumeSource.
#pragma once

#include "data/block.h"
#include "data/grid_info.h"

namespace splinecast::io {

struct FloatFrame {
  std::string stored_type;
  glm::ivec3 dims{0};
  glm::dmat4 world_from_voxel{1};
  std::string unit = "unspecified";
  Space space = Space::none;
  bool periodic = false;
  int frames = 1;
  int frame = 0;
  LargeVector<float> samples;
  Quantity quantity = Quantity::unknown;
  std::string value_unit;
  std::vector<Atom> atoms;
  std::optional<Cell> cell;
  std::vector<std::string> warnings;

  size_t index(int x, int y, int z) const { return (static_cast<size_t>(z) * dims.y + y) * dims.x + x; }
  glm::dvec3 world(glm::dvec3 voxel) const { return world_from_voxel * glm::dvec4(voxel, 1); }
  glm::dvec3 spacing() const { return GridInfo{.world_from_voxel = world_from_voxel}.spacing(); }
  double finest_spacing() const { return GridInfo{.world_from_voxel = world_from_voxel}.finest_spacing(); }
};

}  // namespace splinecast::io
