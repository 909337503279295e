#include "document/load.h"

#include <algorithm>

#include "base/text.h"
#include "base/words.h"
#include "document/scene_file.h"
#include "platform/locations.h"

namespace splinecast {

Settings gather_settings(const std::string& input, const Settings& given, std::set<std::string>* unconfirmed) {
  if (!is_scene_file(input)) return merged({.layers = {{{"input", input}}}}, given);
  Settings settings = merged(read_scene_file(input), given);
  if (text_of(settings.layers[0], "input").empty()) fail("{}: the scene has no \"input\" to name its volume", input);
  if (typed_switch(text_of(given.scene, "allow-urls")).value_or(false)) return settings;
  std::set<std::string> urls;
  for (const SettingMap& layer : settings.layers) urls.insert(text_of(layer, "input"));
  for (const SettingMap& layer : given.layers) urls.erase(text_of(layer, "input"));
  std::erase_if(urls, std::not_fn(is_url));
  if (unconfirmed) {
    *unconfirmed = urls;
  } else if (!urls.empty()) {
    fail("{}: the scene would fetch {}. To agree, add --allow-urls, or allow_urls=True in Python", input,
         printable(joined(std::vector<std::string_view>(urls.begin(), urls.end()), " and ")));
  }
  return settings;
}

std::vector<Source> sources_of(const Scene& scene) {
  std::vector<Source> sources;
  std::ranges::transform(scene.layers, back_inserter(sources), &Layer::source);
  return sources;
}

LayerVolumes volumes_of(const Volumes& frames) {
  LayerVolumes volumes;
  std::ranges::transform(frames, back_inserter(volumes), &OpenFrame::volume);
  return volumes;
}

Scene scene_of_frames(const Settings& settings, const Volumes& frames, double aspect) {
  std::vector<const Survey*> surveys;
  for (const OpenFrame& frame : frames) surveys.push_back(frame.survey.get());
  return make_scene(settings, surveys, aspect);
}

LoadedScene scene_over(const OpenLayers& layers, double aspect) {
  Scene scene = scene_of_frames(layers.settings, layers.volumes, aspect);
  for (size_t i = 0; i < scene.layers.size(); ++i) scene.layers[i].source = layers.volumes[i].source;
  return {scene, applied({layers.settings.scene}).device, volumes_of(layers.volumes), layers.warnings};
}

LoadedScene load_scene(const std::string& input, const Settings& given, double aspect, const Progress& progress) {
  const Settings settings = gather_settings(input, given);
  const auto load = [&] {
    VolumeReader reader;
    return scene_over(open_layers(reader, settings, progress), aspect);
  };
  if (!is_scene_file(input)) return load();
  return about(input, load, given == Settings() ? std::optional(Error::Kind::failure) : std::nullopt);
}

void require_voxels(const GridInfo& grid) {
  if (!grid.has_voxels)
    fail("{} holds atoms alone, and no grid of values. It can be drawn, or described by `info`", grid.name);
}

LoadedField load_field(const std::string& input, const Settings& given, const Progress& progress, Use use) {
  const Settings settings = gather_settings(input, given);
  LoadedField loaded{read_source(source_of(settings.layers[0]), progress)};
  require_voxels(loaded.volume);
  loaded.options = field_options(settings, loaded.volume, use);
  return loaded;
}

}  // namespace splinecast
