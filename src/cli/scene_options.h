// The options that commands share, made from the table in scene/settings.h.
#pragma once

#include <glm/vec2.hpp>

#include "cli/command.h"
#include "document/load.h"

namespace splinecast::cli {

// Each returns `own` followed by its groups.
std::vector<Option> with_input_options(std::vector<Option> own);  // --frame, --format, --spacing and so on
std::vector<Option> with_field_options(std::vector<Option> own);  // those, and --backend, --filter, --edge and so on
std::vector<Option> with_scene_options(std::vector<Option> own);  // those, the picture's, and --save-scene
// One option of the table, for a command that takes only some.
Option setting_option(std::string_view key);

// The given options that are in the table, checked. A command's own options must not take the table's names.
Settings given_settings(const Arguments& arguments);

// --size WxH, which a command declares for itself.
std::optional<glm::ivec2> given_size(const Arguments& arguments);

// INPUT or, if that is a saved scene, its first layer.
Source input_source(const Arguments& arguments);
void print_warnings_of(const GridInfo& grid);

// These read INPUT, which may be a saved scene, with a progress bar, and print the readers' warnings.
// It also heeds --components and --precision.
LoadedField load_field(const Arguments& arguments, FieldRequest request = {});
// `aspect` is the picture's width over its height. --save-scene is left to the caller.
LoadedScene load_scene_aloud(const std::string& input, const Settings& given, double aspect = 1);

}  // namespace splinecast::cli
