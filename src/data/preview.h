// A first look at a frame that is too large to read.
#pragma once

#include "data/volume_source.h"

namespace splinecast {

struct Preview {
  int level = 0;  // of all_levels
  // That level as the file holds it, or else a subsample. Where a subsample would touch too many chunks, each of a
  // few stands for its surroundings.
  Block voxels;
  // A few small boxes of the finest level, where the values change.
  std::vector<Block> patches;
  std::vector<std::string> warnings;
};

// Reads a few hundred megabytes at most, whatever the frame's size.
Preview read_preview(VolumeSource& source, int frame, const Progress& progress);

}  // namespace splinecast
