#pragma once

#include <string>
#include <string_view>

namespace splinecast {

// Inter Regular, as an OpenType file that is compiled into the program.
std::string_view font_file();
// Inter where it has the character, or else a font of the system's that has. Inter again where none has. The file
// stays in memory. Of a collection, its first font is meant.
std::string_view font_with(char32_t character);

// The characters of a line from left to right. Hebrew and Arabic are reversed, and Arabic's letters are joined.
std::u32string in_drawing_order(std::string_view text);

}  // namespace splinecast
