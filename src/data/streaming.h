// Frames that stay in their files.
#pragma once

#include "data/volume.h"

namespace splinecast {

// Whether a frame has more than 2^30 voxels, or needs, with its other channels, more than half of the host memory.
bool is_too_large_to_hold(const GridInfo& grid);

// Reads a preview, and estimates from it what load_frame measures and settles.
Volume stream_frame(const std::shared_ptr<VolumeSource>& source, int frame, const Progress& progress = {});
// Reads nothing, so it has no preview and no statistics, and means what its header says. It can only be sampled.
Volume stream_unread_frame(const std::shared_ptr<VolumeSource>& source, int frame);
// Whichever suits the frame's size.
Volume load_or_stream_frame(const std::shared_ptr<VolumeSource>& source, int frame, const Progress& progress = {});

// A source whose finest grid is one of all_levels of `source`. To build that, it must know whether the values are
// labels, which `frame` tells.
std::unique_ptr<VolumeSource> source_at_level(std::unique_ptr<VolumeSource> source, int level, int frame,
                                              const Progress& progress = {});

}  // namespace splinecast
