// What scene and transfer files have in common.
#pragma once

#include <filesystem>
#include <nlohmann/json_fwd.hpp>

namespace splinecast {

// Of both kinds of file.
constexpr int scene_version = 1;

// Without a byte-order mark. Refuses a file that is too large to be a scene or a transfer function.
std::string read_small_file(const std::filesystem::path& path);

// An object, which may have comments and trailing commas. Its "version" is checked and removed.
nlohmann::ordered_json parse_versioned(std::string_view text);
// Adds "version", and puts each key, and each row of a table, on its own line.
std::string versioned_text(const nlohmann::ordered_json& object);

}  // namespace splinecast
