// Scenes as versioned JSON, whose keys are those of scene/settings.h.
#pragma once

#include <filesystem>

#include "scene/settings.h"

namespace splinecast {

bool is_scene_file(const std::string& input);

// Paths come back as seen from the working directory. `input` holds the volume.
Settings read_scene_file(const std::filesystem::path& path);
// The same for JSON in memory, whose paths are relative to `folder`.
Settings parse_scene(std::string_view json, const std::filesystem::path& folder = {});

// Fails where `output` is one of the files that `scene` shows.
void refuse_to_replace_volume(const Scene& scene, const std::filesystem::path& output);

// Whole or not at all, with paths relative to the file.
void save_scene(const Setup& setup, const std::filesystem::path& path);

}  // namespace splinecast
