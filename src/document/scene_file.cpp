#include "scene/scene_file.h"

#include <fstream>
#include <nlohmann/json.hpp>

#include "base/text.h"
#include "base/words.h"
#include "platform/atomic_file.h"
#include "scene/json_file.h"
#include "scene/transfer.h"

namespace splinecast {
namespace {

bool names_a_file(std::string_view key, const std::string& text) {
  if (key == "input" || key == "overlay") return !text.empty() && !text.starts_with("example:");
  return key.ends_with("transfer") && transfer_form(text) == TransferForm::file;
}

std::filesystem::path real_path(const std::filesystem::path& path) {
  std::error_code error;
  auto real = std::filesystem::weakly_canonical(std::filesystem::absolute(path), error);
  if (error) fail("{}", error.message());
  return real;
}

// A link keeps its own name, which may be what tells the format.
std::string seen_from(const std::filesystem::path& folder, const std::filesystem::path& file) {
  const auto whole = std::filesystem::absolute(file);
  return (real_path(whole.parent_path()) / whole.filename()).lexically_proximate(folder).generic_string();
}

}  // namespace

bool is_scene_file(const std::string& input) {
  if (lowercase(input).ends_with(".json")) return true;
  // One that was saved under another name.
  constexpr std::string_view opening = "{\n  \"version\": ";
  std::string start(opening.size(), '\0');
  std::error_code ignored;
  if (std::filesystem::is_regular_file(input, ignored)) std::ifstream(input).read(start.data(), std::ssize(start));
  return start == opening;
}

void refuse_to_replace_volume(const Scene& scene, const std::filesystem::path& output) {
  for (const Source* source : {&scene.source, &scene.overlay.source}) {
    std::error_code ignored;
    if (equivalent(output, source->input, ignored))
      fail("{}: this is the volume itself; choose another name", output.string());
  }
}

Settings parse_scene(std::string_view json, const std::filesystem::path& folder) {
  Settings settings;
  const auto document = parse_versioned(json);
  for (const auto& item : document.items()) {
    const std::string key(setting(trim(item.key())).key);
    if (item.value().is_null()) continue;
    about(key, [&] {
      const std::string text = typed_form(item.value());
      settings[key] = names_a_file(key, text) ? (folder / text).lexically_normal().string() : text;
    });
  }
  check_settings(settings, "");
  return settings;
}

Settings read_scene_file(const std::filesystem::path& path) {
  const auto read = [&] { return parse_scene(read_small_file(path), real_path(path).parent_path()); };
  return about(path.string(), read, Error::Kind::failure);
}

void save_scene(const Setup& setup, const std::filesystem::path& path) {
  refuse_to_replace_volume(setup.scene, path);
  write_file(path, about(path.string(), [&] {
               nlohmann::ordered_json document;
               for (const Setting& each : all_settings()) {
                 auto value = each.write(setup);
                 if (value.is_string() && names_a_file(each.key, value.get<std::string>())) {
                   value = seen_from(real_path(path).parent_path(), value.get<std::string>());
                 }
                 if (!value.is_null()) document[each.key] = value;
               }
               return versioned_text(document);
             }));
}

}  // namespace splinecast
