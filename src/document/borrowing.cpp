#include "document/borrowing.h"

#include <glm/glm.hpp>

#include "base/words.h"
#include "document/scene_file.h"

namespace splinecast {
namespace {

std::vector<Settings> read_keyframes(const std::string& list) {
  std::vector<Settings> keyframes;
  if (list == "none") return keyframes;
  for (const std::string_view file : split_at(list, ",")) {
    if (!file.empty() && keyframes.size() <= most_keyframes) keyframes.push_back(read_scene_file(file));
  }
  return keyframes;
}

// From the world of the subject that the settings were made for.
glm::dmat4 world_from_borrowed(const Settings& settings, const GridInfo& grid) {
  const SettingMap& place = settings.borrowing->place;
  GridInfo old{.unit = text_of(place, "world-unit"), .space = grid.space};
  if (place.contains("space")) old.space = parse_name<Space>(text_of(place, "space"), "space");
  glm::dmat4 matrix = world_from_other_world(grid, old);
  const std::string centre = text_of(place, "centre");
  // A template's coordinates mean the same in every subject.
  if (centre.empty() || grid.reference >= Reference::talairach) return matrix;
  const glm::dvec3 shift =
      grid.centre() - glm::dvec3(matrix * glm::dvec4(applied({{{"target", centre}}}).scene.camera.target, 1));
  if (glm::length(shift) > 0.1 * glm::length(grid.spacing() * glm::dvec3(grid.dims))) matrix[3] += glm::dvec4(shift, 0);
  return matrix;
}

}  // namespace

Settings with_looks(const Settings& base, const Settings& given, bool base_is_scene) {
  Settings own = base;
  own.borrowing.reset();
  const auto named = [&](const char* key) { return text_of(given.scene.contains(key) ? given.scene : own.scene, key); };
  std::optional<Settings> look;
  if (const std::string file = named("scene"); !file.empty() && file != "none") look = read_scene_file(file);
  const std::string list = named("keyframes").empty() && look ? text_of(look->scene, "keyframes") : named("keyframes");
  std::vector<Settings> keyframes = !list.empty() ? read_keyframes(list) : look ? look->keyframes : own.keyframes;
  if (keyframes.size() > most_keyframes) fail_usage("keyframes: there are more than the limit of {}", most_keyframes);
  if (!look && !base_is_scene && !keyframes.empty()) look = keyframes.front();

  Settings settings = look ? merged_with_look(own, *look, given) : merged(own, given);
  settings.keyframes.clear();
  for (Settings& keyframe : keyframes) {
    const bool is_whole = keyframe.layers[0].contains("input");
    if (is_whole && !keyframe.borrowing && look) keyframe.borrowing = look->borrowing;
    const Settings under = is_whole || !look ? own : merged_with_look(own, *look, {});
    Settings& whole = settings.keyframes.emplace_back(merged_with_look(under, keyframe, given));
    whole.keyframes.clear();
    if (!is_whole) whole.borrowing.reset();
  }
  return settings;
}

SettingMap recorded_place(const GridInfo& grid) {
  const glm::dvec3 centre = grid.centre();
  return {{"centre", fmt::format("{},{},{}", centre.x, centre.y, centre.z)},
          {"space", std::string(name(grid.space))},
          {"world-unit", grid.unit}};
}

Settings on_subject(Settings settings, const GridInfo& grid) {
  if (!settings.borrowing) return settings;
  const Settings before = settings_of(applied(settings));
  Setup setup = applied(settings);
  change_world(setup.scene, world_from_borrowed(settings, grid));
  const Settings after = settings_of(setup);
  const auto follow = [&](SettingMap& map, const SettingMap& was, const SettingMap& now) {
    for (auto& [key, text] : map) {
      if (!settings.borrowing->own.contains(key) && text_of(was, key) != text_of(now, key)) text = text_of(now, key);
    }
  };
  follow(settings.scene, before.scene, after.scene);
  for (size_t i = 0; i < settings.layers.size(); ++i) follow(settings.layers[i], before.layers[i], after.layers[i]);
  return settings;
}

}  // namespace splinecast
