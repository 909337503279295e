// Cube, XSF and OpenDX files say what their values are only in free text.
#pragma once

#include "data/grid_info.h"

namespace splinecast::io {

// Sets the quantity where the words of `title` name one. Returns whether they name a density of charge or spin.
bool read_title(std::string_view title, GridInfo& info);

}  // namespace splinecast::io
