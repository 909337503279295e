#include "api/option_text.h"

#include <algorithm>
#include <iomanip>
#include <sstream>

#include "base/error.h"
#include "base/text.h"

namespace splinecast::api {

TypedOptions parse_options(const char* text) {
  TypedOptions options;
  std::istringstream words(text != nullptr ? text : "");
  for (std::string key; std::getline(words >> std::ws, key, '=');) {
    key = lowercase(trim(key));
    std::string value;
    if (words.eof() || std::ranges::any_of(key, is_blank) || !(words >> std::quoted(value))) {
      fail_usage("options are written key=value, with blanks between them, and {} is not", excerpt(key));
    }
    std::ranges::replace(key, '_', '-');
    if (key == "input") fail_usage("input: the source names the volume, not its options");
    options.emplace_back(key, value);
  }
  return options;
}

std::string take(TypedOptions& options, std::string_view key, const char* otherwise) {
  std::string value = otherwise;
  std::erase_if(options, [&](const auto& option) {
    if (option.first == key) value = option.second;
    return option.first == key;
  });
  return value;
}

void refuse_file_options(const SettingMap& layer) {
  for (const auto& [key, value] : layer) {
    if (setting(key).group == Setting::Group::input && key != "input" && key != "quantity" && key != "missing")
      fail_usage("{}: this is an option of files, not of arrays", key);
  }
}

}  // namespace splinecast::api
