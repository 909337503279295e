#include "document/load.h"

#include <algorithm>

#include "base/text.h"
#include "base/words.h"
#include "data/frame_choice.h"
#include "data/meaning.h"
#include "document/borrowing.h"
#include "document/layer_defaults.h"
#include "document/scene_file.h"
#include "platform/host_memory.h"
#include "platform/locations.h"

namespace splinecast {
namespace {

Volume load_one_frame(const Settings& settings, const FieldRequest& request, const Progress& progress) {
  const auto load = [&](const std::shared_ptr<VolumeSource>& file, int frame, const Progress& part) {
    const GridInfo& grid = file->info;
    const size_t coefficient = request.precision == Precision::float64 ? sizeof(double) : sizeof(float);
    const size_t with_spline = voxel_count(grid.dims) * (width_of(grid.type) + coefficient);
    if (!request.may_stream || needs_device(applied(settings).field()) ||
        (with_spline <= host_memory_bytes() && !is_too_large_to_hold(grid)))
      return load_frame(*file, frame, part);
    // Once the quantity is named, only logarithms need to know of the values.
    const std::optional<Quantity> named = source_of(settings.layers[0]).options.quantity;
    const bool needs_estimates =
        !named || named_filter(settings.layers[0]).value_or(filter_for(named)) == Filter::log_cubic;
    return needs_estimates ? stream_frame(file, frame, part) : stream_unread_frame(file, frame);
  };
  return read_source(source_of(settings.layers[0]), progress, load);
}

std::vector<Volume> load_components(const Source& source, const Progress& progress) {
  std::shared_ptr<VolumeSource> file = open_source(source, progress.part(0, 0.3));
  const GridInfo first = file->info;
  ReadOptions choice = source.options;
  if (choice.frame == 0 && choice.channel.empty() && channel_names(first).size() > 1)
    choice.time = choice.time.value_or(0);
  const std::vector<int> frames = about(printable(source.input), [&] { return chosen_frames(first, choice); });
  const auto count = static_cast<double>(frames.size());
  if (count * static_cast<double>(voxel_count(first.dims) * width_of(first.type)) > host_memory_bytes()) {
    throw Error(fmt::format("{}: its {} components must all be in memory: raise --host-memory", first.name, count),
                Error::Kind::out_of_memory);
  }
  std::vector<Volume> components;
  for (const int frame : frames) {
    const auto done = static_cast<double>(components.size());
    const Progress part = progress.part(0.3 + 0.7 * done / count, 0.3 + 0.7 * (done + 1) / count);
    if (first.frames_differ && done > 0) {
      Source one = whole_file(source);
      one.options.frame = frame;
      file = open_source(one, part.part(0, 0));
    }
    const Volume& volume = components.emplace_back(load_frame(*file, frame, part));
    if (volume.dims != first.dims || volume.world_from_voxel != first.world_from_voxel)
      fail("{}: frame {} lies on another grid than the first, so they cannot be components", first.name, frame);
  }
  return components;
}

}  // namespace

Settings gather_settings(const std::string& input, const Settings& given, std::set<std::string>* unconfirmed) {
  const bool is_scene = is_scene_file(input);
  const Settings base = is_scene ? read_scene_file(input) : Settings{.layers = {{{"input", input}}}};
  if (text_of(base.layers[0], "input").empty()) fail("{}: the scene has no \"input\" to name its volume", input);
  Settings settings = with_looks(base, given, is_scene);
  if (typed_switch(text_of(given.scene, "allow-urls")).value_or(false)) return settings;
  std::set<std::string> urls;
  for (const SettingMap& layer : settings.layers) urls.insert(text_of(layer, "input"));
  for (const Settings& keyframe : settings.keyframes) {
    for (const SettingMap& layer : keyframe.layers) urls.insert(text_of(layer, "input"));
  }
  for (const SettingMap& layer : given.layers) urls.erase(text_of(layer, "input"));
  urls.erase(input);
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
  const Volume& first = *layers.volumes[0].volume;
  const auto scene_of = [&](const Settings& settings) {
    Scene scene = scene_of_frames(on_subject(settings, first), layers.volumes, aspect);
    for (size_t i = 0; i < scene.layers.size(); ++i) {
      const std::optional<int> time = std::exchange(scene.layers[i].source, layers.volumes[i].source).options.time;
      scene.layers[i].source.options.time = time;
    }
    return scene;
  };
  const Setup setup = applied({layers.settings.scene});
  LoadedScene loaded{scene_of(layers.settings), setup.device, volumes_of(layers.volumes), layers.warnings, setup.movie};
  for (const Settings& keyframe : layers.settings.keyframes) loaded.movie.keyframes.push_back(scene_of(keyframe));
  if (loaded.scene.radiological && first.space == Space::none)
    loaded.warnings.push_back(first.name +
                              ": it does not say which side is the patient's right, so +x is taken for that");
  return loaded;
}

LoadedScene load_scene(const std::string& input, const Settings& given, double aspect, const Progress& progress) {
  const Settings settings = gather_settings(input, given);
  const auto load = [&] {
    const auto reader = std::make_shared<VolumeReader>();
    LoadedScene loaded = scene_over(open_layers(*reader, settings, progress), aspect);
    loaded.reader = reader;
    return loaded;
  };
  if (!is_scene_file(input)) return load();
  return about(input, load, given == Settings() ? std::optional(Error::Kind::failure) : std::nullopt);
}

void require_voxels(const GridInfo& grid) {
  if (!grid.has_voxels)
    fail("{} holds atoms alone, and no grid of values. It can be drawn, or described by `info`", grid.name);
}

LoadedField load_field(const std::string& input, const Settings& given, const FieldRequest& request,
                       const Progress& progress) {
  const Settings settings = gather_settings(input, given);
  LoadedField loaded;
  if (request.components) {
    loaded.components = load_components(source_of(settings.layers[0]), progress);
  } else {
    loaded.components.push_back(load_one_frame(settings, request, progress));
  }
  require_voxels(loaded.volume());
  loaded.options = field_options(settings, loaded.volume(), request.use);
  if (loaded.components.size() > 1 && loaded.options.filter == Filter::log_cubic && !named_filter(settings.layers[0]))
    loaded.options.filter = Filter::cubic;
  loaded.options.precision = request.precision;
  return loaded;
}

}  // namespace splinecast
