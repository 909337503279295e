#pragma once

#include <memory>

#include "data/read_options.h"
#include "data/volume.h"

namespace splinecast {

// `input` is a file, a folder or `example:NAME`. Errors begin with it, also those of the source's reads. The source's
// info has the overrides of `options`. Safe to call from several threads.
std::unique_ptr<VolumeSource> open_volume(const std::string& input, const ReadOptions& options = {},
                                          const Progress& progress = {});

// Opens `input`, and loads the frame that `options` picks.
Volume read_volume(const std::string& input, const ReadOptions& options = {}, const Progress& progress = {});

}  // namespace splinecast
