#include "document/load.h"

#include <algorithm>

#include "base/text.h"
#include "base/words.h"
#include "data/meaning.h"
#include "document/layer_defaults.h"
#include "document/scene_file.h"
#include "platform/host_memory.h"
#include "platform/locations.h"

namespace splinecast {
namespace {

Volume load_whole(const std::shared_ptr<VolumeSource>& file, int frame, const Progress& progress) {
  return load_frame(*file, frame, progress);
}

LoadedField field_of(const Settings& settings, const Progress& progress, Use use, const FrameLoader& load) {
  LoadedField loaded{read_source(source_of(settings.layers[0]), progress, load)};
  require_voxels(loaded.volume);
  loaded.options = field_options(settings, loaded.volume, use);
  return loaded;
}

}  // namespace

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
  return field_of(gather_settings(input, given), progress, use, load_whole);
}

LoadedField load_or_stream_field(const std::string& input, const Settings& given, const Progress& progress, Use use) {
  const Settings settings = gather_settings(input, given);
  const auto load = [&](const std::shared_ptr<VolumeSource>& file, int frame, const Progress& part) {
    const GridInfo& grid = file->info;
    const size_t with_spline = voxel_count(grid.dims) * (width_of(grid.type) + sizeof(float));
    if (needs_device(applied(settings).field()) || (with_spline <= host_memory_bytes() && !is_too_large_to_hold(grid)))
      return load_whole(file, frame, part);
    // Once the quantity is named, only logarithms need to know of the values.
    const std::optional<Quantity> named = source_of(settings.layers[0]).options.quantity;
    const bool needs_estimates =
        !named || named_filter(settings.layers[0]).value_or(filter_for(named)) == Filter::log_cubic;
    return needs_estimates ? stream_frame(file, frame, part) : stream_unread_frame(file, frame);
  };
  return field_of(settings, progress, use, load);
}

}  // namespace splinecast
