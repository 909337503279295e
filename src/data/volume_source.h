#pragma once

#include "base/progress.h"
#include "data/block.h"
#include "data/grid_info.h"

namespace splinecast {

// An open volume: its header, and any part of its voxels on demand. One thread uses it at a time.
class VolumeSource {
 public:
  explicit VolumeSource(GridInfo its_info) : info(std::move(its_info)) {}
  VolumeSource(const VolumeSource&) = delete;
  VolumeSource& operator=(const VolumeSource&) = delete;
  virtual ~VolumeSource() = default;

  // The block has the type and scale of `info`. Reading every frame in turn takes time in proportion to their number.
  // `frame` and `region` must lie within the grid.
  virtual Block read(int frame, const Region& region, const Progress& progress) = 0;

  // Reading may add to its warnings.
  GridInfo info;
  bool is_decided = false;  // whether `info` has what the values of a first frame tell
};

}  // namespace splinecast
