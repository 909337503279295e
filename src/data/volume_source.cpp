#include "data/volume_source.h"

namespace splinecast {

Block VolumeSource::read_level(int level, int frame, const Region& region, const Progress& progress) {
  std::unique_lock turn(turn_, std::defer_lock);
  if (!is_concurrent()) turn.lock();
  return level == 0 ? read(frame, region, progress) : read_coarse(level, frame, region, progress);
}

}  // namespace splinecast
