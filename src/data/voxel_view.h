#pragma once

#include <array>
#include <cmath>
#include <glm/ext/vector_int3_sized.hpp>
#include <vector>

#include "data/block.h"
#include "data/grid_info.h"

namespace splinecast {

// Holds every 64-bit integer exactly, which a double does not.
using Exact = long double;

inline bool is_missing(double value, std::span<const Interval> missing) {
  for (const Interval& interval : missing) {
    if (interval.low <= value && value <= interval.high) return true;
  }
  return !std::isfinite(value);
}

// The values of a grid in memory that another owns: after scaling, and NaN where they are missing.
struct VoxelView {
  const char* data = nullptr;  // voxel (0, 0, 0)
  ScalarType type = ScalarType::float32;
  Scale scale;
  glm::ivec3 dims{0};
  glm::i64vec3 strides{0};  // bytes
  std::vector<Interval> missing;

  size_t rows() const { return static_cast<size_t>(dims.y) * dims.z; }
  glm::ivec3 start_of(size_t row) const { return {0, row % dims.y, row / dims.y}; }
  const char* address(glm::ivec3 voxel) const {
    return data + voxel.x * strides.x + voxel.y * strides.y + voxel.z * strides.z;
  }

  // These go along the first axis from `first`. The second leaves missing values as they are stored.
  void read(glm::ivec3 first, std::span<double> values) const;
  void read_unmasked(glm::ivec3 first, std::span<double> values) const;
  double at(glm::ivec3 voxel) const;
  Exact exact_at(glm::ivec3 voxel) const;

  // Its axis i is this one's axes[i].
  VoxelView transposed(std::array<int, 3> axes) const;
};

VoxelView view_of(const Block& block, std::vector<Interval> missing = {});

}  // namespace splinecast
