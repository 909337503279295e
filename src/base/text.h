// Text as bytes, whatever the locale.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace splinecast {

inline bool is_blank(char letter) { return letter == ' ' || (letter >= '\t' && letter <= '\r'); }
inline bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

std::string_view trim(std::string_view text);
std::string lowercase(std::string_view text);
// The pieces between blanks and any of `separators`; none is empty.
std::vector<std::string_view> split_words(std::string_view text, std::string_view separators = "");
// For sorting names as people do: in any letter case, and 2 before 10.
std::string natural_key(std::string_view name);

// Valid UTF-8 with no control characters, fit for a terminal, a window or JSON. Other bytes become `\xNN`.
std::string printable(std::string_view text);
// The printable start of a piece of someone's file, in quotes, for a message.
std::string excerpt(std::string_view text);

}  // namespace splinecast
