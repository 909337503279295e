#include "scene/settings.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/text.h"
#include "base/words.h"
#include "scene/camera.h"

namespace splinecast {

std::optional<bool> typed_switch(std::string_view text) {
  static constexpr std::string_view words[] = {"off", "on", "false", "true", "no", "yes", "0", "1"};
  const auto index = find_name(words, trim(text));
  return index ? std::optional(*index % 2 == 1) : std::nullopt;
}

const Setting* find_setting(std::string_view key) {
  for (const Setting& each : all_settings()) {
    if (find_name(std::array{std::string_view(each.key)}, key)) return &each;
  }
  return nullptr;
}

const Setting& setting(std::string_view key) {
  if (const Setting* found = find_setting(key)) return *found;
  std::vector<std::string_view> keys = {"version"};
  for (const Setting& each : all_settings()) keys.push_back(each.key);
  fail_usage("unknown key {}; the nearest known one is \"{}\"", excerpt(key), nearest_name(keys, key));
}

std::string text_of(const Settings& settings, std::string_view key) {
  const auto given = settings.find(key);
  return given == settings.end() ? "" : given->second;
}

void check_settings(const Settings& settings, std::string_view prefix) {
  Setup scratch;
  for (const auto& given : settings) {
    const Setting& known = setting(given.first);
    about(std::string(prefix) + given.first, [&] { known.read(scratch, given.second); });
  }
}

Setup applied(const Settings& settings, Setup setup) {
  for (const auto& given : settings) about(given.first, [&] { setting(given.first).read(setup, given.second); });
  return setup;
}

Settings merged(Settings earlier, const Settings& later) {
  constexpr std::pair<const char*, const char*> makes_stale[] = {
      {"transfer", "opacity-length"}, {"overlay-transfer", "overlay-opacity-length"}, {"transfer", "grey-slices"},
      {"transfer", "label-colours"},  {"overlay-transfer", "overlay-label-colours"},  {"fov", "ortho"}};
  for (const auto& [key, stale] : makes_stale) {
    if (later.contains(key)) earlier.erase(stale);
  }
  if (later.contains("overlay"))
    std::erase_if(earlier, [](const auto& old) { return old.first.starts_with("overlay-"); });
  for (const std::string prefix : {"", "overlay-"}) {
    const auto is_changed = [&](const char* key) {
      return later.contains(prefix + key) && text_of(later, prefix + key) != text_of(earlier, prefix + key);
    };
    if (std::ranges::any_of(voxel_keys, is_changed)) earlier.erase(prefix + "checksum");
    // A frame is picked by its flat index, or by channel and time.
    for (const char* part : {"channel", "time"}) {
      if (later.contains(prefix + part)) earlier.erase(prefix + "frame");
      if (later.contains(prefix + "frame")) earlier.erase(prefix + part);
    }
  }
  if (later.contains("iso")) earlier.erase("mode");
  for (const auto& [key, text] : later) earlier[setting(key).key] = text;

  if ((later.contains("eye") || later.contains("target")) && !later.contains("up")) {
    if (!has_usable_up(applied(earlier).scene.camera)) earlier.erase("up");
  }
  return earlier;
}

std::string typed_form(const nlohmann::ordered_json& value) {
  if (value.is_string()) return value.get<std::string>();
  if (value.is_boolean()) return value.get<bool>() ? "on" : "off";
  if (value.is_number_float()) return fmt::format("{}", value.get<double>());
  if (value.is_number()) return value.dump();
  if (!value.is_array()) fail_usage("expected a number, text or a list, not {}", value.type_name());
  // Rows are parted by semicolons. A knot, the only row of five, has a colon after its value.
  std::string text;
  for (const auto& item : value) {
    std::string part = typed_form(item);
    if (item.is_array() && item.size() == 5) part[part.find_first_of(",;")] = ':';
    const bool is_row = item.is_array() || part.find(',') != part.npos;
    text += (text.empty() ? "" : is_row ? ";" : ",") + part;
  }
  return text;
}

Settings settings_of(const Setup& setup) {
  Settings settings;
  for (const Setting& each : all_settings()) {
    const auto value = each.write(setup);
    if (!value.is_null()) settings[each.key] = typed_form(value);
  }
  return settings;
}

std::string as_command(const Setup& setup, glm::ivec2 size) {
  const Scene& scene = setup.scene;
  Settings settings = settings_of(setup);
  // What is left out must be the same for every volume.
  const Settings plain = settings_of({{.overlay = {.source = scene.overlay.source}}});
  for (const std::string_view key : {"frame",
                                     "backend",
                                     "filter",
                                     "fetch",
                                     "max-memory",
                                     "opacity-length",
                                     "gradient-opacity",
                                     "shading",
                                     "background",
                                     "transparent",
                                     "step",
                                     "skip",
                                     "refine",
                                     "crop",
                                     "repeat",
                                     "atoms",
                                     "layout",
                                     "grey-slices",
                                     "orientation",
                                     "axes",
                                     "scale-bar",
                                     "colour-bar",
                                     "slice-zoom",
                                     "label-colours",
                                     "overlay-label-colours"}) {
    const auto given = settings.find(key);
    if (given != settings.end() && given->second == plain.find(key)->second) settings.erase(given);
  }
  if (scene.particles.count == 0)
    std::erase_if(settings, [](const auto& each) { return each.first.starts_with("particle-"); });
  if (scene.layout == Layout::single)
    for (const char* key : {"crosshair", "slice-zoom", "slice-centre", "grey-slices"}) settings.erase(key);
  if (scene.mode != Mode::iso) settings.erase("iso");
  if (scene.camera.ortho > 0) settings.erase("fov");
  settings.erase("input");

  const std::string& input = scene.source.input;
  std::string command = fmt::format("splinecast render {} -o picture.png --size {}x{}",
                                    shell_quoted(input.starts_with('-') ? "./" + input : input), size.x, size.y);
  for (const Setting& each : all_settings()) {
    const auto given = settings.find(each.key);
    if (given != settings.end()) command += fmt::format(" --{} {}", each.key, shell_quoted(given->second));
  }
  return command;
}

}  // namespace splinecast
