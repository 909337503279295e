#include "document/load.h"

#include "base/words.h"
#include "document/scene_file.h"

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

Volumes VolumeReader::read(const Source& main, const Source& overlay, const Progress& progress) {
  const double split = overlay.input.empty() ? 1 : 0.5;
  return {main_.read(main, progress.part(0, split)), overlay_.read(overlay, progress.part(split, 1))};
}

LoadedScene scene_over(const Volumes& volumes, const Settings& settings, double aspect) {
  Scene scene = make_scene(settings, *volumes.main.survey, volumes.overlay.survey.get(), aspect);
  scene.source = volumes.main.source;
  scene.overlay.source = volumes.overlay.source;
  return {scene, applied(settings).device, volumes.main.volume, volumes.overlay.volume};
}

LoadedScene load_scene(const std::string& input, const Settings& given, double aspect, const Progress& progress) {
  const Settings settings = gather_settings(input, given);
  const auto read = [&] { return VolumeReader().read(volume_source(settings), overlay_source(settings), progress); };
  const Volumes volumes = is_scene_file(input) ? about(input, read) : read();
  const auto make = [&] { return scene_over(volumes, settings, aspect); };
  return is_scene_file(input) && given.empty() ? about(input, make, Error::Kind::failure) : make();
}

LoadedField load_field(const std::string& input, const Settings& given, const Progress& progress, Use use) {
  const Settings settings = gather_settings(input, given);
  LoadedField loaded{read_source(volume_source(settings), progress)};
  loaded.options = field_options(settings, loaded.volume, use);
  return loaded;
}

}  // namespace splinecast
