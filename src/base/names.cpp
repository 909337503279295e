#include "base/names.h"

#include <algorithm>
#include <cctype>

#include "base/error.h"
#include "base/text.h"
#include "base/words.h"

namespace splinecast {

std::optional<size_t> find_name(Names names, std::string_view text) {
  const auto plain = [](unsigned char letter) { return letter == '_' ? '-' : std::tolower(letter); };
  for (size_t i = 0; i < names.size(); ++i) {
    if (std::ranges::equal(names[i], text, {}, plain, plain)) return i;
  }
  return std::nullopt;
}

size_t require_name(Names names, std::string_view text, std::string_view what) {
  if (const auto index = find_name(names, text)) return *index;
  fail_usage("{}: {} is not one of {}", what, excerpt(text), joined(names, ", "));
}

}  // namespace splinecast
