#include "document/load.h"

#include "base/words.h"
#include "io/volumes/open_volume.h"
#include "scene/scene_file.h"

namespace splinecast {

Settings gather_settings(const std::string& input, const Settings& given) {
  check_settings(given);
  if (!is_scene_file(input)) return merged({{"input", input}}, given);
  Settings settings = merged(read_scene_file(input), given);
  if (volume_source(settings).input.empty()) fail("{}: the scene has no \"input\" to name its volume", input);
  return settings;
}

Source volume_source(const Settings& settings) { return applied(settings).scene.source; }
Source overlay_source(const Settings& settings) { return applied(settings).scene.overlay.source; }

LoadedScene load_scene(const std::string& input, const Settings& given, double aspect, const Progress& progress) {
  const Settings settings = gather_settings(input, given);
  const Source main = volume_source(settings);
  const Source second = overlay_source(settings);
  const double split = second.input.empty() ? 1 : 0.5;
  const auto read = [&](const Source& source, double from, double to) {
    const auto work = [&] { return read_volume(source.input, source.options, progress.part(from, to)); };
    return std::make_shared<const Volume>(is_scene_file(input) ? about(input, work) : work());
  };
  LoadedScene loaded{.device = applied(settings).device, .volume = read(main, 0, split)};
  if (!second.input.empty()) loaded.overlay = read(second, split, 1);

  const auto make = [&] { return make_scene(settings, *loaded.volume, loaded.overlay.get(), aspect); };
  loaded.scene = is_scene_file(input) && given.empty() ? about(input, make, Error::Kind::failure) : make();
  return loaded;
}

LoadedField load_field(const std::string& input, const Settings& given, const Progress& progress, Use use) {
  const Settings settings = gather_settings(input, given);
  const Source source = volume_source(settings);
  LoadedField loaded{read_volume(source.input, source.options, progress)};
  loaded.options = field_options(settings, loaded.volume, use);
  return loaded;
}

}  // namespace splinecast
