// Short text that people type or read: option values, names, messages.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/names.h"

namespace splinecast {

// The pieces between any of `separators`, without blanks around them. Empty pieces are kept.
std::vector<std::string_view> split_at(std::string_view text, std::string_view separators);
std::string_view without_blanks(std::string_view text);

// A finite number and nothing else. It may have a plus or a typeset minus, a Fortran exponent or a decimal comma.
std::optional<double> typed_number(std::string_view text);

// The name that is fewest edits away. With `close_only`, empty unless `text` could be a slip for it.
std::string_view nearest_name(Names names, std::string_view text, bool close_only = false);

// With control characters, except line ends and tabs, and bytes that are not UTF-8 written as \xNN.
std::string terminal_safe(std::string_view text);
// As one word of a POSIX shell.
std::string shell_quoted(std::string_view text);

}  // namespace splinecast
