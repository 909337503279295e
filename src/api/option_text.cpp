#include "api/option_text.h"

#include <algorithm>
#include <iomanip>
#include <sstream>

#include "base/error.h"
#include "base/text.h"

namespace splinecast::api {

Settings parse_options(const char* text) {
  Settings settings;
  std::istringstream words(text != nullptr ? text : "");
  for (std::string key; std::getline(words >> std::ws, key, '=');) {
    key = lowercase(trim(key));
    std::string value;
    if (words.eof() || std::ranges::any_of(key, is_blank) || !(words >> std::quoted(value))) {
      fail_usage("options are written key=value, with blanks between them, and {} is not", excerpt(key));
    }
    std::ranges::replace(key, '_', '-');
    if (key == "input") fail_usage("input: the source names the volume, not its options");
    std::string& entry = settings[key];
    if (key == "clip" && !entry.empty()) value.insert(0, entry + ';');
    entry = value;
  }
  return settings;
}

std::string take(Settings& settings, const std::string& key, const char* otherwise) {
  const auto entry = settings.extract(key);
  return entry ? entry.mapped() : otherwise;
}

void refuse_groups(const Settings& settings, std::initializer_list<Setting::Group> groups, std::string_view why) {
  for (const auto& [key, value] : settings) {
    if (std::ranges::count(groups, setting(key).group) > 0) fail_usage("{}: {}", key, why);
  }
}

void refuse_file_options(Settings settings) {
  std::erase_if(settings, [](const auto& entry) { return entry.first == "quantity" || entry.first == "missing"; });
  refuse_groups(settings, {Setting::Group::input}, "this is an option of files, not of arrays");
}

}  // namespace splinecast::api
