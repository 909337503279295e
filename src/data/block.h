#pragma once

#include <glm/vec3.hpp>
#include <span>

#include "data/scalar_type.h"
#include "platform/large_vector.h"

namespace splinecast {

inline size_t voxel_count(glm::ivec3 dims) { return static_cast<size_t>(dims.x) * dims.y * dims.z; }
// The voxel with that index, where the first axis runs fastest.
inline glm::ivec3 place_in(glm::ivec3 dims, size_t index) {
  return {index % dims.x, index / dims.x % dims.y, index / dims.x / dims.y};
}

// The voxels from `low` up to, but without, `high`.
struct Region {
  glm::ivec3 low{0};
  glm::ivec3 high{0};

  glm::ivec3 count() const { return high - low; }
  bool operator==(const Region&) const = default;
};

// A box of voxels in their stored type, in this machine's byte order, first axis fastest.
struct Block {
  Block() = default;
  // Leaves the voxels unset, and their memory untouched. Refuses a block that is larger than this machine's memory.
  Block(glm::ivec3 its_dims, ScalarType its_type, Scale its_scale = {});

  glm::ivec3 dims{0};
  ScalarType type = ScalarType::float32;
  Scale scale;
  LargeVector<char> bytes;

  size_t size() const { return voxel_count(dims); }
  size_t index(int x, int y, int z) const { return (static_cast<size_t>(z) * dims.y + y) * dims.x + x; }
  char* at(size_t index) { return bytes.data() + index * width_of(type); }
  const char* at(size_t index) const { return bytes.data() + index * width_of(type); }
  // `T` must be `type`.
  template <typename T>
  std::span<T> as() {
    return {reinterpret_cast<T*>(bytes.data()), size()};
  }
  template <typename T>
  std::span<const T> as() const {
    return {reinterpret_cast<const T*>(bytes.data()), size()};
  }

  // The values from `first` on, after scaling.
  void values(size_t first, std::span<double> out) const { to_doubles(type, scale, at(first), out); }
  // Whether all voxels have the same bytes.
  bool is_even() const;
  // Sets the voxels of `region`, which must meet this block, to the first of `other`.
  void fill(const Region& region, const Block& other);
  Block cropped(const Region& region) const;
  // Copies what lies within this block of `other`, whose first voxel is at `place`.
  void paste(const Block& other, glm::ivec3 place);
};

}  // namespace splinecast
