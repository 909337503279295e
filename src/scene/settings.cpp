#include "scene/settings.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/text.h"
#include "base/words.h"
#include "scene/setting_values.h"

namespace splinecast {
namespace {

std::string plain_name(std::string_view name) {
  std::string plain = british_spelling(trim(name));
  std::ranges::replace(plain, '_', '-');
  return plain;
}

}  // namespace

std::optional<bool> typed_switch(std::string_view text) {
  static constexpr std::string_view words[] = {"off", "on", "false", "true", "no", "yes", "0", "1"};
  const auto index = find_name(words, trim(text));
  return index ? std::optional(*index % 2 == 1) : std::nullopt;
}

std::vector<TypedLevel> typed_levels(std::string_view text) {
  std::vector<TypedLevel> levels;
  if (setting_values::is_none(text)) return levels;
  for (const std::string_view item : setting_values::list_items(text)) {
    const std::string word = lowercase(item);
    const size_t unit = word.ends_with("sigma") ? 5 : word.ends_with("\u03c3") ? 2 : 0;
    const bool stands_apart = unit == word.size() && !levels.empty() && !levels.back().in_sigma;  // as in `3 sigma`
    if (!stands_apart)
      levels.push_back({number_within(item.substr(0, item.size() - unit), -largest_value, largest_value)});
    levels.back().in_sigma = unit > 0;
  }
  return levels;
}

std::string overlay_option(std::string_view key) {
  return key == "input" ? "overlay" : key.starts_with("overlay-") ? std::string(key) : fmt::format("overlay-{}", key);
}

const Setting* find_setting(std::string_view name) {
  const std::string plain = plain_name(name);
  for (const Setting& each : all_settings()) {
    if (each.key == plain || (each.per_layer && plain.starts_with("overlay") && overlay_option(each.key) == plain))
      return &each;
  }
  return nullptr;
}

const Setting& setting(std::string_view name) {
  if (const Setting* found = find_setting(name)) return *found;
  std::vector<std::string> names = {"version", "layers"};
  for (const Setting& each : all_settings()) {
    names.push_back(each.key);
    if (each.per_layer) names.push_back(overlay_option(each.key));
  }
  const std::vector<std::string_view> views(names.begin(), names.end());
  const std::string_view nearest = nearest_name(views, name, true);
  fail_usage("unknown key {}{}", excerpt(name),
             nearest.empty() ? "" : fmt::format("; the nearest known one is \"{}\"", nearest));
}

std::string text_of(const SettingMap& settings, std::string_view key) {
  const auto given = settings.find(key);
  return given == settings.end() ? "" : given->second;
}

Settings settings_from(const TypedOptions& options, std::string_view prefix) {
  Settings settings;
  Setup scratch;
  for (const auto& option : options) {
    const std::string& text = option.second;
    const Setting& row = setting(option.first);
    about(std::string(prefix) + option.first, [&] { row.read(scratch, 0, text); });
    SettingMap* map = row.per_layer ? &settings.layers.front() : &settings.scene;
    if (plain_name(option.first).starts_with("overlay")) {
      if (settings.layers.size() == 1 || (row.key == "input" && settings.layers.back().contains("input")))
        settings.layers.emplace_back();
      map = &settings.layers.back();
    }
    std::string& entry = (*map)[row.key];
    entry = row.repeats && !entry.empty() ? fmt::format("{};{}", entry, text) : text;
  }
  check_layer_count(settings.layers.size());
  return settings;
}

Source source_of(const SettingMap& layer) {
  Setup setup;
  for (const Setting& each : all_settings()) {
    if (each.group == Setting::Group::input && layer.contains(each.key)) each.read(setup, 0, text_of(layer, each.key));
  }
  return setup.scene.first().source;
}

void set_source(SettingMap& layer, const Source& source) {
  Setup was;
  Setup now;
  was.scene.first().source = source_of(layer);
  now.scene.first().source = source;
  for (const Setting& each : all_settings()) {
    const auto value = each.write(now, 0);
    if (value == each.write(was, 0)) continue;
    layer.erase(each.key);
    if (!value.is_null()) layer[each.key] = typed_form(value);
  }
}

Setup applied(const Settings& settings, Setup setup) {
  setup.scene.layers.resize(settings.layers.size());
  const auto apply = [&](const SettingMap& map, size_t layer) {
    for (const auto& given : map) about(given.first, [&] { setting(given.first).read(setup, layer, given.second); });
  };
  apply(settings.scene, 0);
  for (size_t layer = 0; layer < settings.layers.size(); ++layer) apply(settings.layers[layer], layer);
  return setup;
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
  Settings settings{.layers = std::vector<SettingMap>(setup.scene.layers.size())};
  for (const Setting& each : all_settings()) {
    for (size_t layer = 0; layer < (each.per_layer ? settings.layers.size() : 1); ++layer) {
      const auto value = each.write(setup, layer);
      if (!value.is_null()) (each.per_layer ? settings.layers[layer] : settings.scene)[each.key] = typed_form(value);
    }
  }
  return settings;
}

}  // namespace splinecast
