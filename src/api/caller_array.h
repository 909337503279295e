#pragma once

#include <array>
#include <span>

#include "data/volume.h"
#include "io/streams/binary.h"
#include "splinecast.h"

namespace splinecast::api {

// Whether `source` names a file. Fails unless it is exactly one of a file and an array.
bool is_file(const splinecast_source& source);

// The array of a splinecast_source, in the caller's memory.
struct CallerArray {
  const char* data;
  ScalarType type;
  glm::ivec3 dims{0};
  std::array<int64_t, 3> strides{};  // bytes
  glm::dmat4 world_from_voxel{1};

  // Fails as wrong usage where the description makes no sense.
  explicit CallerArray(const splinecast_source& source);

  // The axes from the one that is fastest in memory to the slowest.
  std::array<int, 3> memory_order() const;
  // The same field, whose axis i is this one's axes[i].
  CallerArray transposed(std::array<int, 3> axes) const;

  // With the first axis fastest. These are the caller's own bytes where they are such floats, else a copy in `spare`.
  std::span<const float> floats(LargeVector<float>& spare) const;
  Volume to_volume() const;
};

}  // namespace splinecast::api
