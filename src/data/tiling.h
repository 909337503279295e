#pragma once

#include <glm/common.hpp>

#include "data/block.h"

namespace splinecast {

// The tiles of a lattice from voxel 0 that meet a region, first axis fastest. They are cut off at `limit`.
class Tiling {
 public:
  Tiling(const Region& region, glm::ivec3 tile, glm::ivec3 limit)
      : tile_(tile), limit_(limit), first_(region.low / tile), counts_((region.high - 1) / tile + 1 - first_) {}
  // Of a whole box.
  Tiling(glm::ivec3 dims, glm::ivec3 tile) : Tiling({.high = dims}, tile, dims) {}

  glm::ivec3 counts() const { return counts_; }
  size_t size() const { return voxel_count(counts_); }
  Region operator[](size_t i) const {
    const glm::ivec3 low = (first_ + place_in(counts_, i)) * tile_;
    return {low, low + glm::min(tile_, limit_ - low)};
  }

 private:
  glm::ivec3 tile_, limit_, first_, counts_;
};

}  // namespace splinecast
