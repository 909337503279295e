#pragma once

#include "scene/settings.h"

namespace splinecast::api {

// Of `key=value key="a value"`, or of null. The keys and values are not checked.
TypedOptions parse_options(const char* text);
// Removes an option that only the library has, and returns its value.
std::string take(TypedOptions& options, std::string_view key, const char* otherwise);
// For an array: refuses the input options, except those that say what the values are.
void refuse_file_options(const SettingMap& layer);

}  // namespace splinecast::api
