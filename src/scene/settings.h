// The one table of the fields of a Scene and of DeviceSettings. Options, scene files, help, sliders and "Copy as
// command" are made from it.
#pragma once

#include <functional>
#include <glm/vec2.hpp>
#include <map>
#include <nlohmann/json_fwd.hpp>

#include "scene/scene.h"

namespace splinecast {

// All that the settings can say.
struct Setup {
  Scene scene;
  DeviceSettings device;
  bool operator==(const Setup&) const = default;

  FieldOptions field() const { return {scene.filter, scene.edges, device}; }
};

struct Setting {
  enum class Group { input, field, camera, picture, overlay, particles, figure };

  std::string key;  // the option's name, and the key in a scene file
  Group group = Group::picture;
  std::string form;  // of the value, as help shows it: "X,Y,Z", "on|off"
  std::string help;  // sentences, with the unit
  // What each number must lie within; infinite where any will do.
  double low = 0;
  double high = 0;

  // Fails as wrong usage with the cause alone.
  std::function<void(Setup&, std::string_view text)> read;
  // Null where the setting is not in use.
  std::function<nlohmann::ordered_json(const Setup&)> write;
};

// The form of a setting that is off unless it is named.
constexpr std::string_view switch_form = "[on|off]";
// From on, off, true, false, yes, no, 1 or 0.
std::optional<bool> typed_switch(std::string_view text);

// In the order of help and of scene files. `splinecast --help` lists the keys.
const std::vector<Setting>& all_settings();
const Setting* find_setting(std::string_view key);
// Fails, naming the nearest known key.
const Setting& setting(std::string_view key);

// What a user has chosen, as it is typed on the command line, by key. Repeats of `clip` are joined by semicolons.
using Settings = std::map<std::string, std::string, std::less<>>;

// The settings that decide which of an input's voxels are read and where they lie, and so its checksum.
constexpr std::array<const char*, 11> voxel_keys{"frame",  "channel", "time", "format", "series", "spacing",
                                                 "origin", "dims",    "type", "endian", "offset"};
// Empty where there is no such key.
std::string text_of(const Settings& settings, std::string_view key);

// Fails as wrong usage on an unknown key or a bad value. Messages name the key after `prefix`.
void check_settings(const Settings& settings, std::string_view prefix = "--");
// `later` wins, and drops what it makes stale: a new transfer function, for one, drops the old opacity length.
Settings merged(Settings earlier, const Settings& later);
// `setup` with the fields that `settings` names and that need no volume.
Setup applied(const Settings& settings, Setup setup = {});
// Every setting in use. With the same volumes, make_scene gives the scene back.
Settings settings_of(const Setup& setup);
// A value of a scene file as it would be typed.
std::string typed_form(const nlohmann::ordered_json& value);

// A `splinecast render` line for a POSIX shell that draws the scene.
std::string as_command(const Setup& setup, glm::ivec2 size);

}  // namespace splinecast
