#include "scene/scene_json.h"

#include <nlohmann/json.hpp>

#include "base/text.h"
#include "base/words.h"
#include "scene/json_text.h"
#include "scene/transfer.h"

namespace splinecast {
namespace {

constexpr const char* saved_for_key = "saved-for";

void take_item(Settings& settings, const std::string& key, const nlohmann::ordered_json& value,
               const std::filesystem::path& folder) {
  if (value.is_null()) return;
  about(key, [&] {
    const std::string text = typed_form(value);
    settings[key] = names_a_file(key, text) ? (folder / text).lexically_normal().string() : text;
  });
}

}  // namespace

bool names_a_file(std::string_view key, const std::string& text) {
  if (key == "input" || key == "overlay") return !text.empty() && !text.starts_with("example:");
  return key.ends_with("transfer") && transfer_form(text) == TransferForm::file;
}

Settings parse_scene(std::string_view json, const std::filesystem::path& folder, Settings* saved_for) {
  Settings settings;
  const auto document = parse_versioned(json);
  for (const auto& item : document.items()) {
    if (item.key() != saved_for_key) {
      take_item(settings, setting(trim(item.key())).key, item.value(), folder);
    } else if (saved_for) {
      for (const auto& entry : item.value().items()) take_item(*saved_for, entry.key(), entry.value(), folder);
    }
  }
  check_settings(settings, "");
  return settings;
}

std::string scene_json(const Setup& setup, const Settings& saved_for) {
  nlohmann::ordered_json document;
  for (const Setting& each : all_settings()) {
    if (const auto value = each.write(setup); !value.is_null()) document[each.key] = value;
  }
  for (const auto& [key, text] : saved_for) document[saved_for_key][key] = text;
  return versioned_text(document);
}

}  // namespace splinecast
