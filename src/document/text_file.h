// The small text files that users write or edit.
#pragma once

#include <filesystem>
#include <string>

#include "scene/scene.h"

namespace splinecast {

// Without a byte-order mark. Refuses a file that is not text, or is too large to be a scene or a transfer function.
// `binary_hint` ends the message about a binary file.
std::string read_small_file(const std::filesystem::path& path, std::string_view binary_hint = "");

// From a transfer function's JSON, a saved scene, or a table with a knot on each row.
Transfer read_transfer(const std::filesystem::path& path);

}  // namespace splinecast
