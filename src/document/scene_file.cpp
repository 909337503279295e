#include "document/scene_file.h"

#include <algorithm>
#include <fstream>

#include "base/text.h"
#include "base/words.h"
#include "document/borrowing.h"
#include "document/text_file.h"
#include "io/volumes/probe.h"
#include "platform/atomic_file.h"
#include "platform/locations.h"
#include "scene/keyframes.h"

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

bool holds_series(const std::string& input, const std::string& uid) {
  if (std::error_code ignored; !std::filesystem::exists(input, ignored)) return false;
  return std::ranges::count(list_series(input), uid, &Series::uid) > 0;
}

// A user who edits a layer's settings in the file means other data, and then its checksum does not apply.
void pin_data(SettingMap& layer, const SettingMap& saved_for) {
  const auto is_kept = [&](const char* key) { return text_of(layer, key) == text_of(saved_for, key); };
  if (!is_kept("input") || !std::ranges::all_of(voxel_keys, is_kept)) layer.erase("checksum");
  const std::string uid = text_of(saved_for, "series-uid");
  if (uid.empty() || !is_kept("series")) return;
  if (is_kept("input") || holds_series(text_of(layer, "input"), uid)) {
    layer["series"] = uid;
  } else if (text_of(layer, "series") == uid) {
    layer.erase("series");
  }
}

// Makes `source` as a file in `folder` holds it, and returns its `saved-for`.
SettingMap record_data(Source& source, const Volume& volume, const std::filesystem::path& folder) {
  if (names_a_file("input", source.input)) {
    source.input = seen_from(folder, source.input);
  } else if (!is_url(source.input)) {
    source.checksum.clear();
    return {};
  }
  if (source.checksum.empty()) source.checksum = checksum_of(volume);
  SettingMap saved_for{{"frame", "0"}};
  set_source(saved_for, source);
  std::erase_if(saved_for, [](const auto& each) {
    return each.first != "input" && std::ranges::count(voxel_keys, each.first) == 0;
  });
  if (!volume.series.empty()) saved_for["series-uid"] = volume.series;
  return saved_for;
}

}  // namespace

bool is_scene_file(const std::string& input) {
  if (is_url(input) || std::filesystem::path(input).filename() == "zarr.json") return false;
  if (lowercase(input).ends_with(".json")) return true;
  // One that was saved under another name.
  constexpr std::string_view opening = "{\n  \"version\": ";
  std::string start(opening.size(), '\0');
  std::error_code ignored;
  if (std::filesystem::is_regular_file(input, ignored))
    std::ifstream(std::filesystem::path(input)).read(start.data(), std::ssize(start));
  return start == opening;
}

Settings read_scene_file(const std::filesystem::path& path) {
  const auto read = [&] {
    std::vector<SettingMap> saved_for;
    Settings settings = parse_scene(read_small_file(path), real_path(path).parent_path(), &saved_for);
    for (size_t i = 0; i < std::min(saved_for.size(), settings.layers.size()); ++i) {
      if (saved_for[i].contains("input")) pin_data(settings.layers[i], saved_for[i]);
    }
    // Where no centre is recorded, the camera most likely looks at it.
    settings.borrowing = {saved_for.empty() ? SettingMap() : saved_for[0]};
    settings.borrowing->place.emplace("centre", text_of(settings.scene, "target"));
    return settings;
  };
  return about(path.string(), read, Error::Kind::failure);
}

void save_scene(const LoadedScene& loaded, const std::filesystem::path& path) {
  write_file(path, about(path.string(), [&] {
               const std::filesystem::path folder = real_path(path).parent_path();
               Scene scene = loaded.scene;
               std::vector<SettingMap> saved_for;
               for (size_t i = 0; i < scene.layers.size(); ++i) {
                 Layer& layer = scene.layers[i];
                 saved_for.push_back(record_data(layer.source, *loaded.volumes[i], folder));
                 if (!layer.label_table.empty()) layer.label_table = seen_from(folder, layer.label_table);
               }
               const auto place_sky = [&](Scene& lit) {
                 if (auto& sky = lit.lighting.sky; sky && sky->map) sky->file = seen_from(folder, sky->file);
               };
               place_sky(scene);
               saved_for[0].merge(recorded_place(*loaded.volumes[0]));
               // Their layers are found by their files' names, which are about to change.
               Movie movie = loaded.movie;
               for (Scene& keyframe : movie.keyframes) {
                 keyframe = with_layers_of(loaded.scene, keyframe);
                 place_sky(keyframe);
                 for (size_t i = 0; i < scene.layers.size(); ++i) {
                   keyframe.layers[i].source.input = scene.layers[i].source.input;
                   keyframe.layers[i].label_table = scene.layers[i].label_table;
                 }
               }
               return scene_json({scene, loaded.device, movie}, saved_for);
             }));
}

}  // namespace splinecast
