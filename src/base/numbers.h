// The one number scanner. It ignores the locale, and beside C's spellings takes a leading `+`, the minus sign U+2212,
// `nan`, `inf`, and Fortran's `1.5D-3` and `1.5-103`. A number past the range of a double becomes 0 or infinity.
#pragma once

#include <optional>
#include <string_view>

namespace splinecast {

// Reads the number that begins at `first`. Returns where it ends, or null if there is none.
const char* scan_number(const char* first, const char* last, double& value, char decimal_point = '.');

// All of `text` must be one number, with or without blanks around it.
std::optional<double> parse_number(std::string_view text, char decimal_point = '.');
// The same for a whole number below 2^53, however it is spelt: `12`, `12.0` or `1e3`.
std::optional<long long> parse_integer(std::string_view text);

}  // namespace splinecast
