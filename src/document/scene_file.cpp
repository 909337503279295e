#include "document/scene_file.h"

#include <algorithm>
#include <fstream>

#include "base/text.h"
#include "base/words.h"
#include "document/text_file.h"
#include "io/volumes/probe.h"
#include "platform/atomic_file.h"

namespace splinecast {
namespace {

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

std::string input_key(const std::string& prefix) { return prefix.empty() ? "input" : "overlay"; }

bool holds_series(const std::string& input, const std::string& uid) {
  if (std::error_code ignored; !std::filesystem::exists(input, ignored)) return false;
  return std::ranges::count(list_series(input), uid, &Series::uid) > 0;
}

// A user who edits a volume's settings in the file means other data, and then its checksum does not apply.
void pin_data(Settings& settings, const Settings& saved_for, const std::string& prefix) {
  const auto is_kept = [&](const std::string& key) { return text_of(settings, key) == text_of(saved_for, key); };
  const bool same_input = is_kept(input_key(prefix));
  if (!same_input || !std::ranges::all_of(voxel_keys, [&](const char* key) { return is_kept(prefix + key); })) {
    settings.erase(prefix + "checksum");
  }
  const std::string series = prefix + "series";
  const std::string uid = text_of(saved_for, prefix + "series-uid");
  if (uid.empty() || !is_kept(series)) return;
  if (same_input || holds_series(text_of(settings, input_key(prefix)), uid)) {
    settings[series] = uid;
  } else if (text_of(settings, series) == uid) {
    settings.erase(series);
  }
}

// Makes `source` as a file in `folder` holds it, and records it in `saved_for`.
void record_data(Source& source, const Volume* volume, const std::filesystem::path& folder, const std::string& prefix,
                 Settings& saved_for) {
  if (!names_a_file("input", source.input)) return source.checksum.clear();
  source.input = seen_from(folder, source.input);
  if (!volume) return;
  if (source.checksum.empty()) source.checksum = checksum_of(*volume);
  const Settings read_with = settings_of({{.source = source}});
  saved_for[input_key(prefix)] = source.input;
  for (const char* key : voxel_keys) {
    if (read_with.contains(key)) saved_for[prefix + key] = text_of(read_with, key);
  }
  if (!volume->series.empty()) saved_for[prefix + "series-uid"] = volume->series;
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

Settings read_scene_file(const std::filesystem::path& path) {
  const auto read = [&] {
    Settings saved_for;
    Settings settings = parse_scene(read_small_file(path), real_path(path).parent_path(), &saved_for);
    for (const std::string prefix : {"", "overlay-"}) {
      if (saved_for.contains(input_key(prefix))) pin_data(settings, saved_for, prefix);
    }
    return settings;
  };
  return about(path.string(), read, Error::Kind::failure);
}

void save_scene(const LoadedScene& loaded, const std::filesystem::path& path) {
  write_file(path, about(path.string(), [&] {
               const std::filesystem::path folder = real_path(path).parent_path();
               Scene scene = loaded.scene;
               Settings saved_for;
               record_data(scene.source, loaded.volume.get(), folder, "", saved_for);
               record_data(scene.overlay.source, loaded.overlay.get(), folder, "overlay-", saved_for);
               return scene_json({scene, loaded.device}, saved_for);
             }));
}

}  // namespace splinecast
