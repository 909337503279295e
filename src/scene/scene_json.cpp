#include "scene/scene_json.h"

#include "platform/locations.h"
#include "scene/json_text.h"
#include "scene/setting_values.h"

namespace splinecast {
namespace {

using setting_values::Json;

constexpr const char* saved_for_key = "saved-for";

std::string typed_item(std::string_view key, const Json& value, const std::filesystem::path& folder) {
  return about(key, [&] {
    const std::string text = typed_form(value);
    return names_a_file(key, text) ? (folder / text).lexically_normal().string() : text;
  });
}

TypedOptions options_in(const Json& object, const std::filesystem::path& folder) {
  TypedOptions options;
  for (const auto& item : object.items()) {
    if (item.key() == saved_for_key || item.value().is_null()) continue;
    options.emplace_back(item.key(), typed_item(setting(item.key()).key, item.value(), folder));
  }
  return options;
}

SettingMap parse_layer(const Json& entry, const std::filesystem::path& folder, SettingMap& saved_for) {
  if (entry.is_string()) return {{"input", typed_item("input", entry, folder)}};
  if (!entry.is_object()) fail("expected a file's name, or an object in braces");
  TypedOptions options = options_in(entry, folder);
  for (auto& option : options) {
    const Setting& row = setting(option.first);
    if (!row.per_layer) fail("{} is a setting of the whole scene; put it outside \"layers\"", row.key);
    option.first = row.key;
  }
  const Json record = entry.value(saved_for_key, Json::object());
  for (const auto& item : record.items()) saved_for[item.key()] = typed_item(item.key(), item.value(), folder);
  const Settings settings = settings_from(options, "");
  SettingMap layer = settings.layers.front();
  layer.insert(settings.layers.back().begin(), settings.layers.back().end());  // overlay-mode
  return layer;
}

// Removes it from `object`. Null where there is none.
Json take_list(Json& object, std::string_view key) {
  for (auto item = object.begin(); item != object.end(); ++item) {
    if (lowercase(trim(item.key())) != key) continue;
    if (!item->is_array() || item->empty()) fail("{}: expected a list of at least one", key);
    Json list = *item;
    object.erase(item);
    return list;
  }
  return {};
}

// Its layers hold only what differs from the scene's.
Settings parse_keyframe(Json entry, std::vector<SettingMap> layers, const std::filesystem::path& folder) {
  if (!entry.is_object()) fail("expected a file's name, or an object in braces");
  const Json changes = take_list(entry, "layers");
  if (changes.size() > layers.size()) fail("it has {} layers, and the scene has {}", changes.size(), layers.size());
  for (size_t i = 0; i < layers.size(); ++i) {
    SettingMap unused;
    layers[i].erase("checksum");
    if (i >= changes.size()) continue;
    for (const auto& [key, text] : parse_layer(changes[i], folder, unused)) layers[i][key] = text;
  }
  return merged({.layers = layers}, settings_from(options_in(entry, folder), ""));
}

Json json_of_settings(const Setup& setup) {
  Json document;
  Json layers;
  for (const Setting& each : all_settings()) {
    for (size_t layer = 0; layer < (each.per_layer ? setup.scene.layers.size() : 1); ++layer) {
      const Json value = each.write(setup, layer);
      if (!value.is_null()) (each.per_layer ? layers[layer] : document)[each.key] = value;
    }
  }
  document["layers"] = layers;
  return document;
}

Json json_of_keyframe(const Scene& keyframe, const Json& scene_layers) {
  Json entry = json_of_settings({keyframe});
  for (const Setting& each : all_settings()) {
    const bool is_idle = each.group == Setting::Group::particles && keyframe.particles.count == 0;
    if (is_idle || each.group == Setting::Group::field || each.group == Setting::Group::movie) entry.erase(each.key);
    for (size_t i = 0; i < scene_layers.size(); ++i) {
      Json& layer = entry["layers"][i];
      if (each.key == "checksum" || layer.value(each.key, Json()) == scene_layers[i].value(each.key, Json()))
        layer.erase(each.key);
    }
  }
  return entry;
}

// Version 1 had one volume and at most one overlay. Where it is silent, it gets what it drew then.
void migrate_version_1(std::vector<SettingMap>& layers) {
  for (SettingMap& layer : layers) {
    layer.insert(
        {{"frame", "0"}, {"blend", "mix"}, {"smooth-labels", "off"}, {"bonds", "off"}, {"label-table", "none"}});
    if (&layer == &layers.front()) continue;
    layer.insert({{"affine", "none"}, {"iso", "none"}, {"atoms", "off"}, {"cell", "off"}});
    if (text_of(layers.front(), "edge") == "natural") layer.emplace("edge", "natural");
  }
}

}  // namespace

bool names_a_file(std::string_view key, const std::string& text) {
  if (key == "input" && is_url(text)) return false;
  if (key == "input" || key == "label-table" || key == "scene")
    return !setting_values::is_none(text) && !text.starts_with("example:");
  if (key == "sky") return is_sky_file(text);
  return key == "transfer" && transfer_form(text) == TransferForm::file;
}

Settings parse_scene(std::string_view json, const std::filesystem::path& folder, std::vector<SettingMap>* saved_for) {
  int version = 1;
  Json document = parse_versioned(json, version);
  const Json entries = take_list(document, "layers");
  const Json keyframes = take_list(document, "keyframes");
  check_layer_count(entries.size());

  Settings listed{.layers = std::vector<SettingMap>(std::max<size_t>(entries.size(), 1))};
  std::vector<SettingMap> records(entries.size());
  for (size_t i = 0; i < entries.size(); ++i) {
    listed.layers[i] = about(fmt::format("layer {}", i), [&] { return parse_layer(entries[i], folder, records[i]); });
    if (!listed.layers[i].contains("input")) fail("layer {} has no \"input\" to name its file", i);
  }
  if (saved_for) *saved_for = records;

  // A layer's keys outside the list work as they do on the command line.
  TypedOptions options = options_in(document, folder);
  for (auto& [key, text] : options) {
    if (version == 1 && setting(key).key == "fetch" && lowercase(trim(text)) == "packed16") text = "packed";
  }
  Settings settings = merged(listed, settings_from(options, ""));
  if (version == 1 && entries.empty() && settings.layers[0].contains("input")) migrate_version_1(settings.layers);

  for (const Json& entry : keyframes) {
    if (entry.is_string()) {
      std::string& files = settings.scene["keyframes"];
      files += (files.empty() ? "" : ",") + typed_item("scene", entry, folder);
    } else {
      const std::string subject = fmt::format("keyframe {}", settings.keyframes.size() + 1);
      settings.keyframes.push_back(about(subject, [&] { return parse_keyframe(entry, settings.layers, folder); }));
    }
  }
  return settings;
}

std::string scene_json(const Setup& setup, const std::vector<SettingMap>& saved_for) {
  Json document = json_of_settings(setup);
  for (const Scene& keyframe : setup.movie.keyframes) {
    const Json entry = json_of_keyframe(keyframe, document["layers"]);
    document["keyframes"].push_back(entry);
  }
  for (size_t layer = 0; layer < saved_for.size(); ++layer) {
    for (const auto& [key, text] : saved_for[layer]) document["layers"][layer][saved_for_key][key] = text;
  }
  return versioned_text(document, scene_version);
}

}  // namespace splinecast
