// What the JSON of scenes and of transfer functions has in common.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

namespace splinecast {

// The latest. Transfer files are still of version 1.
constexpr int scene_version = 2;

// An object, which may have comments and trailing commas. Its "version" is checked and removed, and put in `version`
// if it has one.
nlohmann::ordered_json parse_versioned(std::string_view text, int& version);
// Adds "version", and puts each key, and each row of a table, on its own line.
std::string versioned_text(const nlohmann::ordered_json& object, int version);

}  // namespace splinecast
