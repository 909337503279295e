#pragma once

#include "data/volume.h"

namespace splinecast {

// As they follow `example:`. The first is the one that opens when no file is named.
Names example_names();
// Fails on an unknown name, listing the known ones.
Volume make_example(std::string_view name, int frame = 0);

}  // namespace splinecast
