// Scene files. A saved one gives the same data later, or an error: it holds a checksum of each volume, and under
// "saved-for" the settings that the checksum was taken with and the UID of a DICOM series.
#pragma once

#include <filesystem>

#include "document/load.h"
#include "scene/scene_json.h"

namespace splinecast {

bool is_scene_file(const std::string& input);

// Paths come back as seen from the working directory. Its `borrowing` has the place, for merged_with_look.
Settings read_scene_file(const std::filesystem::path& path);

// Whole or not at all, with paths relative to the file. Checksums that the scene lacks are taken from its volumes.
void save_scene(const LoadedScene& loaded, const std::filesystem::path& path);

}  // namespace splinecast
