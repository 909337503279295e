#pragma once

#include <string_view>

namespace splinecast {

// Inter Regular, as an OpenType file that is compiled into the program.
std::string_view font_file();

}  // namespace splinecast
