#include "api/option_text.h"

#include <algorithm>
#include <iomanip>
#include <sstream>

#include "base/error.h"
#include "base/numbers.h"
#include "base/text.h"

namespace splinecast::api {

Settings parse_options(const char* text) {
  Settings settings;
  std::istringstream words(text != nullptr ? text : "");
  for (std::string key; std::getline(words >> std::ws, key, '=');) {
    key = trim(key);
    std::string value;
    if (words.eof() || std::ranges::any_of(key, is_blank) || !(words >> std::quoted(value))) {
      fail_usage("options are written key=value, with blanks between them, and {} is not", excerpt(key));
    }
    std::ranges::replace(key, '_', '-');
    std::string& entry = settings[key];
    if (key == "clip" && !entry.empty()) value.insert(0, entry + ';');
    entry = value;
  }
  return settings;
}

std::optional<double> take_number(Settings& settings, const std::string& key, double low, double high) {
  const auto entry = settings.extract(key);
  if (!entry) return std::nullopt;
  const std::optional<double> number = parse_number(entry.mapped());
  if (!number || !(*number >= low && *number <= high))
    fail_usage("{}: {} is not a number from {} to {}", key, excerpt(entry.mapped()), low, high);
  return number;
}

void refuse_groups(const Settings& settings, std::initializer_list<Setting::Group> groups, std::string_view why) {
  for (const auto& [key, value] : settings) {
    if (std::ranges::count(groups, setting(key).group) > 0) fail_usage("{}: {}", key, why);
  }
}

}  // namespace splinecast::api
