// Short text that people type or read: option values, names, messages.
#pragma once

#include <glm/vec2.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "base/names.h"

namespace splinecast {

// The pieces between any of `separators`, trimmed. Empty pieces are kept.
std::vector<std::string_view> split_at(std::string_view text, std::string_view separators);
std::string joined(Names names, std::string_view separator);

// In lower case, with `colour` for `color` and `grey` for `gray`.
std::string british_spelling(std::string_view text);

// A finite number, with a decimal point or comma. `1,000` could be either of two numbers, so it is none.
std::optional<double> typed_number(std::string_view text);
// These fail as wrong usage, with the cause alone.
double number_within(std::string_view text, double low, double high);
long long integer_within(std::string_view text, double low, double high);

// From WxH, each from 1 to `most`.
glm::ivec2 size_within(std::string_view text, int most);

// The name that is fewest edits away. With `close_only`, empty unless `text` could be a slip for it.
std::string_view nearest_name(Names names, std::string_view text, bool close_only = false);

// Broken at blanks to fit a terminal, with `indent` before the first line and as many blanks before the others.
std::string wrapped(std::string_view text, std::string_view indent);
// As `printable`, but line ends stay.
std::string terminal_safe(std::string_view text);
// As one cell of a CSV table, which no spreadsheet takes for a formula.
std::string csv_text(std::string text);
// As one word of a POSIX shell.
std::string shell_quoted(std::string_view text);

// Does `work`, and puts `subject` before the message of an Error from it, which may also be given another kind.
template <typename Work>
auto about(std::string_view subject, const Work& work, std::optional<Error::Kind> kind = std::nullopt) {
  try {
    return work();
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}", subject, error.what()), kind.value_or(error.kind()));
  }
}

}  // namespace splinecast
