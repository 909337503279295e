#include "base/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace splinecast {
namespace {

// The length of the UTF-8 character at the front of `text`; 0 if it is malformed or a control character.
size_t printable_length(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return lead >= 0x20 && lead != 0x7F ? 1 : 0;
  const size_t length = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
  if (lead < 0xC0 || lead > 0xF4 || text.size() < length) return 0;
  char32_t code = lead & (0x7F >> length);
  for (size_t i = 1; i < length; ++i) {
    if ((text[i] & 0xC0) != 0x80) return 0;
    code = code << 6 | (text[i] & 0x3F);
  }
  constexpr char32_t lowest[] = {0, 0, 0xA0, 0x800, 0x10000};
  const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
  const bool reorders_text = (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
  return code < lowest[length] || code > 0x10FFFF || surrogate || reorders_text ? 0 : length;
}

}  // namespace

std::string_view trim(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

std::string lowercase(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return lower;
}

std::vector<std::string_view> split_words(std::string_view text, std::string_view separators) {
  const auto separates = [&](char letter) { return is_blank(letter) || separators.find(letter) != separators.npos; };
  std::vector<std::string_view> words;
  for (auto at = text.begin(); (at = std::find_if_not(at, text.end(), separates)) != text.end();) {
    const auto end = std::find_if(at, text.end(), separates);
    words.emplace_back(at, end);
    at = end;
  }
  return words;
}

std::string printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const size_t length = printable_length(text);
    if (length > 0) {
      shown += text.substr(0, length);
    } else {
      shown += fmt::format("\\x{:02x}", static_cast<unsigned char>(text[0]));
    }
    text.remove_prefix(std::max<size_t>(length, 1));
  }
  return shown;
}

// Each run of digits is led by its length, so that plain comparison orders numbers by value.
std::string natural_key(std::string_view name) {
  std::string key;
  for (auto at = name.begin(); at != name.end();) {
    const auto digits = std::find_if(at, name.end(), is_digit);
    key += lowercase({at, digits});
    at = std::find_if_not(digits, name.end(), is_digit);
    const auto first = std::find_if(digits, at, [](char digit) { return digit != '0'; });
    if (at != digits) key.append(fmt::format("{:03}", at - first)).append(first, at);
  }
  return key;
}

std::string excerpt(std::string_view text) {
  constexpr size_t longest = 60;
  return fmt::format("\"{}{}\"", printable(text.substr(0, longest)), text.size() > longest ? "..." : "");
}

}  // namespace splinecast
