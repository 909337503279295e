#pragma once

#include <functional>
#include <span>

#include "base/progress.h"
#include "data/volume.h"

namespace splinecast::io {

struct WriteRequest {
  std::filesystem::path path;        // its extension, which `.gz` may follow, names the format
  bool compress = false;             // within the format
  bool quantity_is_guessed = false;  // from the values, which is too little to change them on
};

// Fails as wrong usage where the name is no format's, or the format cannot be compressed. Also refuses to replace a
// store that was not written here.
void check_request(const WriteRequest& request);
bool holds_several_frames(const WriteRequest& request);

// Writes `frames`, which are a choice of chosen_frames from `source`. `first` is the first of them; `load` gives each
// other one, on the same grid, when the one before has been dropped. The file appears whole or not at all. Returns the
// grid as the file describes it. Its warnings say what the format could not hold.
GridInfo write_volume(const WriteRequest& request, VolumeSource& source, Volume first, std::span<const int> frames,
                      const std::function<Volume(int frame, const Progress&)>& load, const Progress& progress = {});

}  // namespace splinecast::io
