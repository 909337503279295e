#pragma once

#include <initializer_list>

#include "scene/settings.h"

namespace splinecast::api {

// Of `key=value key="a value"`, or of null. The keys and values are not checked.
Settings parse_options(const char* text);
// Removes an option that only the library has, and returns its value.
std::string take(Settings& settings, const std::string& key, const char* otherwise);
// Fails as wrong usage on a key of any of these groups, saying `why`.
void refuse_groups(const Settings& settings, std::initializer_list<Setting::Group> groups, std::string_view why);
// For an array: refuses the input options, except those that say what the values are.
void refuse_file_options(Settings settings);

}  // namespace splinecast::api
