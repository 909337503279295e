// What the JSON of scenes and of transfer functions has in common.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

namespace splinecast {

// Of both kinds of file.
constexpr int scene_version = 1;

// An object, which may have comments and trailing commas. Its "version" is checked and removed.
nlohmann::ordered_json parse_versioned(std::string_view text);
// Adds "version", and puts each key, and each row of a table, on its own line.
std::string versioned_text(const nlohmann::ordered_json& object);

}  // namespace splinecast
