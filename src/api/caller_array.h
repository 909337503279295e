#pragma once

#include <array>

#include "data/read_options.h"
#include "data/volume.h"
#include "splinecast.h"

namespace splinecast::api {

// Whether `source` names a file. Fails unless it is exactly one of a file and an array.
bool is_file(const splinecast_source& source);

// The array of a splinecast_source, in the caller's memory.
struct CallerArray {
  GridInfo info;
  VoxelView voxels;  // of the first component
  int components = 1;
  int64_t component_stride = 0;  // bytes

  // Fails as wrong usage where the description makes no sense.
  explicit CallerArray(const splinecast_source& source);

  // The axes from the one that is fastest in memory to the slowest.
  std::array<int, 3> memory_order() const;
  // A copy, with the quantity and the missing value of `options`.
  Volume to_volume(const ReadOptions& options = {}) const;
};

}  // namespace splinecast::api
