// The one table of the fields of a Scene, its layers and DeviceSettings. Options, scene files, help, sliders and "Copy
// as command" are made from it.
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
  Movie movie;
  bool operator==(const Setup&) const = default;

  FieldOptions field() const { return {scene.first().filter, scene.first().edges, device}; }
};

struct Setting {
  enum class Group { input, field, layer, overlay, camera, picture, path, particles, figure, movie };

  std::string key;  // the option's name, and the key in a scene file
  Group group = Group::picture;
  bool per_layer = false;  // then it is --KEY for INPUT, and --overlay-KEY for an overlay
  std::string form;        // of the value, as help shows it: "X,Y,Z", "on|off"
  std::string help;        // sentences, with the unit
  // What each number must lie within; infinite where any will do.
  double low = 0;
  double high = 0;

  // Fails as wrong usage with the cause alone. The scene's own settings ignore `layer`.
  std::function<void(Setup&, size_t layer, std::string_view text)> read;
  // Null where the setting is not in use.
  std::function<nlohmann::ordered_json(const Setup&, size_t layer)> write;
  bool repeats = false;  // it may be given several times, and its values are then joined by semicolons
};

// The form of a setting that is off unless it is named.
constexpr std::string_view switch_form = "[on|off]";
// From on, off, true, false, yes, no, 1 or 0.
std::optional<bool> typed_switch(std::string_view text);

// Whether a value of `sky` names a file, and not a colour.
bool is_sky_file(std::string_view text);

// Takes the value of `host-memory`, which is the process's and no part of a scene. Messages put `prefix` before that.
void use_host_memory(std::string_view text, std::string_view prefix = "--");

// The values of `overlay-mode`, which stands for the first layer's `colour-by` and the overlay's `visible`.
enum class OverlayMode { blend, colour };
SPLINECAST_NAMES(OverlayMode, "blend", "colour")

// A level of `iso` as it was typed. `3sigma` stands for the mean plus 3 times the rms.
struct TypedLevel {
  double number = 0;
  bool in_sigma = false;
};
std::vector<TypedLevel> typed_levels(std::string_view text);

// In the order of help and of scene files. A layer's rows are here once, with no prefix.
const std::vector<Setting>& all_settings();
// The row for an option's name, in any letter case and with `color` for `colour`. `overlay-KEY` finds the row KEY,
// and `overlay` the row `input`.
const Setting* find_setting(std::string_view name);
// Fails, naming the nearest known key.
const Setting& setting(std::string_view name);
// The option's name for a layer's row in an overlay.
std::string overlay_option(std::string_view key);

// Values as they are typed on the command line, by the table's key.
using SettingMap = std::map<std::string, std::string, std::less<>>;
// Empty where there is no such key.
std::string text_of(const SettingMap& settings, std::string_view key);

// Of settings that were made for another subject.
struct Borrowing {
  SettingMap place;                 // that subject's `centre`, `space` and `world-unit`, where its scene has them
  SettingMap own;                   // the settings that were given for this subject
  std::vector<std::string> others;  // the overlays that came with the settings
  bool operator==(const Borrowing&) const = default;
};

// What a user has chosen.
struct Settings {
  SettingMap scene;
  std::vector<SettingMap> layers{1};  // never empty; the key `input` names each one's file
  std::vector<Settings> keyframes;    // each is whole, and has none of its own
  std::optional<Borrowing> borrowing;
  bool operator==(const Settings&) const = default;
};

// Names without dashes, and their values, in the order in which they were given.
using TypedOptions = std::vector<std::pair<std::string, std::string>>;
// Each `overlay` begins a layer. `overlay-KEY` is for the last one before it, or for the first if there is none
// before it. Fails as wrong usage on an unknown name or a bad value; messages put `prefix` before the name.
Settings settings_from(const TypedOptions& options, std::string_view prefix = "--");

// The settings that decide which of an input's voxels are read and where they lie, and so its checksum.
constexpr std::array<const char*, 13> voxel_keys{"frame",  "channel", "time", "level", "format", "series", "spacing",
                                                 "origin", "affine",  "dims", "type",  "endian", "offset"};
Source source_of(const SettingMap& layer);
// Replaces the layer's input options by those of `source`.
void set_source(SettingMap& layer, const Source& source);

// `later` wins, and drops what it makes stale: a new transfer function, for one, drops the old opacity length.
// Its first layer is for all the channels of INPUT. Overlays that it names replace those of `earlier`.
Settings merged(Settings earlier, const Settings& later);
// As `merged`, with the settings of `look` between the two. It keeps nothing of `earlier` but its files, which take the
// places of its own in order, as do overlays that `later` names. A look that names no file is simply merged.
Settings merged_with_look(const Settings& earlier, Settings look, Settings later);
// `setup`, with as many layers as `settings` has, and with the fields that it names and that need no volume. A level in
// sigma is left as its bare number.
Setup applied(const Settings& settings, Setup setup = {});
// Every setting in use. With the same volumes, make_scene gives the scene back.
Settings settings_of(const Setup& setup);
// A value of a scene file as it would be typed.
std::string typed_form(const nlohmann::ordered_json& value);

// A `splinecast render` line for a POSIX shell that draws the scene.
std::string as_command(const Setup& setup, glm::ivec2 size);

}  // namespace splinecast
