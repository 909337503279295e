#pragma once

#include "base/progress.h"
#include "data/read_options.h"
#include "data/volume.h"

namespace splinecast {
namespace io {
class SeekIndex;
}

// `input` is a file, a folder or `example:NAME`. Errors begin with it. Safe to call from several threads.
// Who reads frame after frame of a compressed file keeps an `index` for it.
Volume read_volume(const std::string& input, const ReadOptions& options = {}, const Progress& progress = {},
                   io::SeekIndex* index = nullptr);

// Hands over frames 1 and on, one at a time, with one pass over a compressed file where its layout allows.
// `first` is frame 0 as `read_volume` gave it, and needs no samples. Refuses a frame on another grid.
void read_later_frames(const std::string& input, ReadOptions options, const Volume& first,
                       const std::function<void(Volume)>& receive);

}  // namespace splinecast
