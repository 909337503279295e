// From the files that the settings name to one layer for each thing that is drawn.
#include <algorithm>
#include <glm/glm.hpp>

#include "base/text.h"
#include "base/words.h"
#include "data/frame_choice.h"
#include "document/load.h"
#include "scene/camera.h"

namespace splinecast {
namespace {

struct PlannedLayer {
  SettingMap settings;
  GridInfo grid;
  bool is_automatic = false;  // one of a file's channels, which the user did not ask for by itself
};

struct LayerPlan {
  std::vector<PlannedLayer> layers;
  size_t settled = 0;
  std::vector<std::string> warnings;

  void warn(const GridInfo& grid, std::string_view text) {
    std::string line = fmt::format("{}: {}", grid.name, text);
    if (std::ranges::count(warnings, line) == 0) warnings.push_back(std::move(line));
  }
  std::span<PlannedLayer> added() { return std::span(layers).subspan(settled); }
};

// As `--channel` counts them: without alpha, and with the first of any components.
std::vector<int> drawn_channels(const GridInfo& grid) {
  std::vector<int> channels{0};
  int stride = 1;
  for (const FrameAxis& axis : grid.axes) {
    if (axis.kind == FrameAxis::Kind::time) continue;
    const size_t before = channels.size();
    for (int place = 1; place < axis.count && axis.kind == FrameAxis::Kind::channel; ++place) {
      if (!axis.names.empty() && lowercase(axis.names[place]) == "alpha") continue;
      for (size_t i = 0; i < before; ++i) channels.push_back(channels[i] + place * stride);
    }
    stride *= axis.count;
  }
  return channels;
}

bool paints_first_layer(const SettingMap& layer) {
  return british_spelling(trim(text_of(layer, "overlay-mode"))) == name(OverlayMode::colour);
}

Source timeless_source(const SettingMap& layer) {
  Source source = source_of(layer);
  if (source.options.frame == 0) source.options.time.reset();
  return source;
}

int channel_of(const PlannedLayer& layer) {
  const auto frames = [&] { return chosen_frames(layer.grid, timeless_source(layer.settings).options); };
  return place_of(layer.grid, about(layer.grid.name, frames).front()).x;
}

// A file that is given again with one of its channels styles that channel's layer. False where it has none.
bool restyle_channel(LayerPlan& plan, const PlannedLayer& given) {
  for (PlannedLayer& layer : plan.added()) {
    const bool same_file = whole_file(source_of(layer.settings)) == whole_file(source_of(given.settings));
    if (!layer.is_automatic || !same_file || channel_of(layer) != channel_of(given)) continue;
    layer.settings = merged({.layers = {layer.settings}}, {.layers = {given.settings}}).layers[0];
    layer.is_automatic = false;
    return true;
  }
  return false;
}

// `room` is the most layers that the file may have.
void plan_file(LayerPlan& plan, PlannedLayer file, size_t room) {
  SettingMap& settings = file.settings;
  std::vector<int> channels = drawn_channels(file.grid);
  if (channels.size() == 1 || settings.contains("channel") || settings.contains("frame") ||
      paints_first_layer(settings)) {
    if (channels.size() > 1 && source_of(settings).options.frame == 0) settings.emplace("channel", "0");
    if (settings.contains("frame") || settings.contains("time") || settings.contains("overlay-mode") ||
        !restyle_channel(plan, file)) {
      plan.layers.push_back(std::move(file));
    }
    return;
  }
  if (channels.size() > room) {
    plan.warn(file.grid, fmt::format("only the first {} of its {} channels are opened, since the limit is {} layers; "
                                     "--channel picks any one",
                                     room, channels.size(), most_layers));
    channels.resize(room);
  }
  settings.erase("checksum");
  file.is_automatic = true;
  for (const int channel : channels) {
    settings["channel"] = std::to_string(channel);
    plan.layers.push_back(file);
  }
}

void name_layer(PlannedLayer& layer) {
  std::string own = layer.grid.name;
  if (drawn_channels(layer.grid).size() > 1) {
    const int channel = channel_of(layer);
    own = printable(channel_names(layer.grid)[channel]);
    if (own == std::to_string(channel)) own = "Channel " + own;
  }
  const auto [given, is_new] = layer.settings.emplace("name", own);
  if (!is_new && layer.is_automatic) given->second += " " + own;
}

// The first layer's time is that of every layer that has times and was given none. One with fewer stays at its last.
void settle_times(LayerPlan& plan, int time) {
  const auto follows = [&](const PlannedLayer& layer) {
    const bool is_input = text_of(layer.settings, "input") == text_of(plan.layers[0].settings, "input");
    const auto own = source_of(layer.settings).options.time;
    return own ? is_input && own == time : !layer.settings.contains("frame");
  };
  const auto times = [](const PlannedLayer& layer) { return layer.grid.count(FrameAxis::Kind::time); };
  // If none has it, the first layer is left to say so.
  if (std::ranges::none_of(plan.layers, [&](const PlannedLayer& layer) { return time < times(layer); })) return;
  for (PlannedLayer& layer : plan.added()) {
    if (source_of(layer.settings).options.frame != 0) continue;
    if (follows(layer)) {
      layer.settings.erase("time");
      if (times(layer) == 1) continue;
      layer.settings["time"] = std::to_string(std::min(time, times(layer) - 1));
      if (time >= times(layer))
        plan.warn(layer.grid, fmt::format("it has no time {}, so its last is shown, {}", time, times(layer) - 1));
    } else if (times(layer) > 1) {
      layer.settings.emplace("time", "0");
    }
  }
}

// Segmentations are often saved without the calibration of the image that they were drawn on.
void place_on_first_grid(LayerPlan& plan, PlannedLayer& layer) {
  const GridInfo& first = plan.layers[0].grid;
  const GridInfo& grid = layer.grid;
  Source source = source_of(layer.settings);
  const bool uncalibrated = (grid.unit == "voxel" || grid.unit == "unspecified") &&
                            grid.world_from_voxel == glm::dmat4(1) && !source.affine && !source.options.origin &&
                            !source.options.spacing;
  if (!uncalibrated || grid.dims != first.dims || !first.has_voxels || first.world_from_voxel == glm::dmat4(1)) return;
  source.affine = grid.world_from_voxel;
  if (!layer.settings.contains("affine") && source.checksum.empty()) {
    source.affine = first.world_from_voxel;
    if (metres_per(first.unit)) source.options.unit = first.unit;
    plan.warn(grid,
              fmt::format("it has no calibration and the dimensions of {}, so it is put on that grid", first.name));
  }
  set_source(layer.settings, source);
}

void resolve_overlay_modes(LayerPlan& plan) {
  SettingMap& first = plan.layers[0].settings;
  for (size_t i = 1; i < plan.layers.size(); ++i) {
    SettingMap& layer = plan.layers[i].settings;
    if (!layer.contains("overlay-mode")) continue;
    const bool paints = paints_first_layer(layer);
    layer.emplace("visible", paints ? "off" : "on");
    if (paints) {
      first["colour-by"] = std::to_string(i);
    } else if (!first.contains("colour-by") || text_of(first, "colour-by") == std::to_string(i)) {
      first["colour-by"] = "none";
    }
    layer.erase("overlay-mode");
  }
}

std::optional<size_t> painter_of(const LayerPlan& plan, const PlannedLayer& layer) {
  const auto number = typed_number(text_of(layer.settings, "colour-by"));
  if (!number) return std::nullopt;
  const auto index = static_cast<size_t>(*number);
  if (index >= plan.layers.size())
    fail_usage("colour-by: there is no layer {}; the last is {}, counted from 0", index, plan.layers.size() - 1);
  if (!plan.layers[index].grid.has_voxels)
    fail_usage("colour-by: layer {} is {}, which holds atoms alone", index, plan.layers[index].grid.name);
  return index;
}

// Channels that nobody asked for, and layers added to an open scene, start hidden past the limit. Others are refused.
void keep_to_drawn_limit(LayerPlan& plan) {
  std::vector<bool> paints(plan.layers.size());
  for (const PlannedLayer& layer : plan.layers) {
    if (const auto painter = painter_of(plan, layer)) paints[*painter] = true;
  }
  const auto is_drawn = [&](size_t i) {
    const PlannedLayer& layer = plan.layers[i];
    return layer.grid.has_voxels && (paints[i] || typed_switch(text_of(layer.settings, "visible")).value_or(true));
  };
  size_t drawn = 0;
  for (size_t i = 0; i < plan.layers.size(); ++i) drawn += is_drawn(i) ? 1 : 0;
  for (size_t i = plan.layers.size(); i-- > plan.settled && drawn > most_drawn_volumes;) {
    PlannedLayer& layer = plan.layers[i];
    if (!is_drawn(i) || paints[i] || !(layer.is_automatic || plan.settled > 0)) continue;
    layer.settings["visible"] = "off";
    --drawn;
    plan.warn(layer.grid,
              fmt::format("{} hidden, since the limit is {} volumes drawn at once",
                          layer.is_automatic ? "its last channels start" : "it starts", most_drawn_volumes));
  }
  if (drawn > most_drawn_volumes && plan.settled == 0) {
    fail_usage("{} volumes would be drawn at once, and the limit is {}; hide some with --overlay-visible off", drawn,
               most_drawn_volumes);
  }
}

void warn_of_layers_apart(LayerPlan& plan, const Volumes& volumes) {
  const auto bounds = [&](size_t i) { return bounds_of(box_corners(*volumes[i].volume, *volumes[0].volume)); };
  const auto is_apart = [&](size_t i) {
    bool has_others = false;
    for (size_t other = 0; other < volumes.size(); ++other) {
      if (volumes[other].source.input == volumes[i].source.input) continue;
      const Bounds a = bounds(i);
      const Bounds b = bounds(other);
      if (glm::all(glm::lessThanEqual(glm::max(a.low, b.low), glm::min(a.high, b.high)))) return false;
      has_others = true;
    }
    return has_others;
  };
  constexpr std::string_view apart = "it lies wholly apart from the other layers; check its origin, unit and space";
  bool said = plan.settled > 0;
  for (size_t i = plan.settled; i < volumes.size(); ++i) {
    if (volumes[i].source.input == volumes[0].source.input || !is_apart(i)) continue;
    plan.warn(*volumes[i].volume, apart);
    said = true;
  }
  if (!said && is_apart(0)) plan.warn(*volumes[0].volume, apart);
}

}  // namespace

OpenLayers open_layers(VolumeReader& reader, Settings settings, const Progress& progress, size_t settled) {
  constexpr double header_share = 0.3;
  const size_t files = settings.layers.size();
  check_layer_count(files);
  LayerPlan plan{.settled = settled};
  for (size_t i = 0; i < files; ++i) {
    const SettingMap& layer = settings.layers[i];
    if (i > 0 && !layer.contains("input")) continue;
    const double share = header_share / static_cast<double>(files);
    const Progress part = progress.part(share * static_cast<double>(i), share * static_cast<double>(i + 1));
    PlannedLayer file{layer, reader.header(timeless_source(layer), part)};
    if (i < settled) {
      plan.layers.push_back(std::move(file));
    } else {
      plan_file(plan, std::move(file), most_layers - plan.layers.size() - (files - 1 - i));
    }
  }

  // An open scene's first layer may have no times, though others have.
  const auto timed = std::span(plan.layers).first(std::max<size_t>(settled, 1));
  int time = 0;
  for (const PlannedLayer& layer : timed) time = std::max(time, source_of(layer.settings).options.time.value_or(0));
  settle_times(plan, time);
  for (PlannedLayer& layer : plan.added()) {
    name_layer(layer);
    place_on_first_grid(plan, layer);
  }
  resolve_overlay_modes(plan);
  keep_to_drawn_limit(plan);

  settings.layers.clear();
  std::vector<Source> sources;
  sources.reserve(plan.layers.size());
  for (const PlannedLayer& layer : plan.layers)
    sources.push_back(source_of(settings.layers.emplace_back(layer.settings)));
  for (size_t i = 0; i < settings.keyframes.size(); ++i) {
    Settings& keyframe = settings.keyframes[i] =
        open_layers(reader, settings.keyframes[i], progress.part(header_share, header_share)).settings;
    if (keyframe.layers.size() != sources.size())
      fail("keyframe {} has {} layers, and the scene has {}; to leave one out, hide it", i + 1, keyframe.layers.size(),
           sources.size());
  }
  const Volumes volumes = reader.read(sources, progress.part(header_share, 1));
  for (const OpenFrame& frame : std::span(volumes).subspan(settled)) {
    for (const std::string& warning : frame.volume->warnings) plan.warn(*frame.volume, warning);
  }
  warn_of_layers_apart(plan, volumes);
  for (const std::string& other : settings.borrowing ? settings.borrowing->others : std::vector<std::string>()) {
    plan.warnings.push_back(
        fmt::format("{}: this overlay came with the scene. If it belongs to another subject, name this one's with "
                    "--overlay, or give --overlay none",
                    other));
  }
  return {settings, volumes, plan.warnings};
}

}  // namespace splinecast
