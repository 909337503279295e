#pragma once

#include <mutex>

#include "base/error.h"
#include "base/progress.h"
#include "data/block.h"
#include "data/grid_info.h"

namespace splinecast {

// An open volume: its header, and any part of its voxels on demand. One thread uses it at a time, unless it says
// otherwise.
class VolumeSource {
 public:
  explicit VolumeSource(GridInfo its_info) : info(std::move(its_info)) {}
  VolumeSource(const VolumeSource&) = delete;
  VolumeSource& operator=(const VolumeSource&) = delete;
  virtual ~VolumeSource() = default;

  // The block has the type and scale of `info`. Reading every frame in turn takes time in proportion to their number.
  // `frame` and `region` must lie within the grid.
  virtual Block read(int frame, const Region& region, const Progress& progress) = 0;

  // The same from `info.coarse_levels[level - 1]`, with `region` in that level's indices.
  virtual Block read_coarse(int level, int /*frame*/, const Region& /*region*/, const Progress& /*progress*/) {
    fail("it has no level {}", level);
  }
  // Whether several threads may read at once.
  virtual bool is_concurrent() const { return false; }
  // Either of the two reads, for any thread: it waits its turn where it must.
  Block read_level(int level, int frame, const Region& region, const Progress& progress);

  // Reading may add to its warnings.
  GridInfo info;
  bool is_decided = false;  // whether `info` has what the values of a first frame tell

 private:
  std::mutex turn_;
};

}  // namespace splinecast
