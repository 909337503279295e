#pragma once

#include "base/progress.h"
#include "field/volume.h"
#include "io/read_options.h"

namespace splinecast {

// `input` is a file, a folder or `example:NAME`. Errors begin with it. Safe to call from several threads.
Volume read_volume(const std::string& input, const ReadOptions& options = {}, const Progress& progress = {});

}  // namespace splinecast
