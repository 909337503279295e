// Scenes as versioned JSON, whose keys are those of scene/settings.h.
#pragma once

#include <filesystem>

#include "scene/settings.h"

namespace splinecast {

// Whether a setting's text is the path of a file.
bool names_a_file(std::string_view key, const std::string& text);

// Of version 2 or 1. The paths in `json` are relative to `folder`. `saved_for` gets each layer's object of that name,
// which records what its checksum was taken of.
Settings parse_scene(std::string_view json, const std::filesystem::path& folder = {},
                     std::vector<SettingMap>* saved_for = nullptr);
// Its keyframes must have the layers of its scene.
std::string scene_json(const Setup& setup, const std::vector<SettingMap>& saved_for);

}  // namespace splinecast
