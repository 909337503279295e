#include "base/words.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/error.h"
#include "base/numbers.h"
#include "base/text.h"

namespace splinecast {
namespace {

size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j <= to.size(); ++j) {
      const size_t cost = std::min({row[j] + 1, row[j - 1] + 1, diagonal + (letter == to[j - 1] ? 0 : 1)});
      diagonal = std::exchange(row[j], cost);
    }
  }
  return row.back();
}

}  // namespace

std::vector<std::string_view> split_at(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> pieces;
  for (size_t end = 0; end != text.npos; text.remove_prefix(end + 1)) {
    end = text.find_first_of(separators);
    pieces.push_back(trim(text.substr(0, end)));
  }
  return pieces;
}

std::string joined(Names names, std::string_view separator) {
  std::string text;
  for (size_t i = 0; i < names.size(); ++i) text.append(i == 0 ? "" : separator).append(names[i]);
  return text;
}

std::string british_spelling(std::string_view text) {
  std::string word = lowercase(text);
  if (const size_t at = word.find("color"); at != word.npos) word.replace(at, 5, "colour");
  if (const size_t at = word.find("gray"); at != word.npos) word.replace(at, 4, "grey");
  return word;
}

std::optional<double> typed_number(std::string_view text) {
  text = trim(text);
  const size_t comma = text.find(',');
  const auto number = parse_number(text, comma == text.npos ? '.' : ',');
  if (!number || !std::isfinite(*number)) return std::nullopt;
  const bool maybe_thousands =
      comma != text.npos && comma + 4 == text.size() && std::abs(*number) >= 1 && std::abs(*number) < 1000;
  return maybe_thousands ? std::nullopt : number;
}

double number_within(std::string_view text, double low, double high) {
  const auto number = typed_number(text);
  if (!number && parse_number(text, ',') && text.find(',') != text.npos) {
    fail_usage("{} is ambiguous: write it with a decimal point or with no comma", excerpt(text));
  }
  if (!number) fail_usage("{} is not a finite number", excerpt(text));
  if (*number < low)
    fail_usage("{} is too small: {}", *number,
               low > 0 && low < 1e-29 ? "it must be above 0" : fmt::format("the least is {}", low));
  if (*number > high) fail_usage("{} is too large: the most is {}", *number, high);
  return *number;
}

long long integer_within(std::string_view text, double low, double high) {
  const double number = number_within(text, low, std::min(high, 0x1p53));
  if (number != std::floor(number)) fail_usage("{} is not a whole number", number);
  return static_cast<long long>(number);
}

glm::ivec2 size_within(std::string_view text, int most) {
  const auto sides = split_words(text, "xX,*");
  if (sides.size() != 2) fail_usage("{} is not a width and a height, written WxH", excerpt(text));
  return {integer_within(sides[0], 1, most), integer_within(sides[1], 1, most)};
}

std::string_view nearest_name(Names names, std::string_view text, bool close_only) {
  const std::string typed = lowercase(text.substr(0, 64));
  std::string_view nearest;
  size_t least = close_only ? std::min<size_t>(2, typed.size() / 2) + 1 : text.npos;
  for (const std::string_view known : names) {
    const size_t distance = edit_distance(typed, known);
    if (distance < least) {
      least = distance;
      nearest = known;
    }
  }
  return nearest;
}

std::string wrapped(std::string_view text, std::string_view indent) {
  constexpr size_t width = 100;
  std::string lines(indent);
  size_t column = indent.size();
  for (const std::string_view word : split_words(text)) {
    if (column > indent.size() && column + 1 + word.size() > width) {
      lines.append("\n").append(indent.size(), ' ');
      column = indent.size();
    } else if (column > indent.size()) {
      lines += ' ';
      ++column;
    }
    lines += word;
    column += word.size();
  }
  return lines + '\n';
}

std::string terminal_safe(std::string_view text) {
  std::string shown;
  for (size_t end = 0; end != text.npos; text.remove_prefix(end + 1)) {
    end = text.find('\n');
    shown.append(printable(text.substr(0, end))).append(end == text.npos ? "" : "\n");
  }
  return shown;
}

std::string csv_text(std::string text) {
  if (text.find_first_of("=+-@\t\r") == 0) text = fmt::format("'{}", text);
  if (text.find_first_of(",\"\r\n") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char letter : text) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

std::string shell_quoted(std::string_view text) {
  constexpr std::string_view harmless = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+-_.,/:@";
  if (!text.empty() && text.find_first_not_of(harmless) == text.npos) return std::string(text);
  std::string quoted = "'";
  for (const char letter : text) quoted += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
  return quoted + "'";
}

}  // namespace splinecast
