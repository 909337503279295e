// Each edit works on a copy of the Choices. What it takes from the data comes from make_scene, which is given the
// scene's settings less those that are to be chosen again, so the window and the command line choose alike.
#include "document/edits.h"

#include <algorithm>
#include <utility>

#include "data/frame_choice.h"
#include "scene/appearance.h"

namespace splinecast {
namespace {

void leave_to_preset(SettingMap& layer, const std::string& preset) {
  for (const char* key :
       {"opacity-length", "label-colours", "grey-slices", "colour-map", "range", "threshold", "window"})
    layer.erase(key);
  layer["transfer"] = preset;
}

// With the presets that have not been edited left open.
Settings preset_settings(const Choices& choices) {
  Settings settings = settings_of(choices);
  for (size_t i = 0; i < settings.layers.size(); ++i) {
    if (is_preset_edited(choices, i)) {
      settings.layers[i]["label-table"] = "none";  // not read again
    } else {
      leave_to_preset(settings.layers[i], choices.presets[i].name);
    }
  }
  return settings;
}

// Their defaults depend on the other layers: a map turns into translucent surfaces around a model, for one.
constexpr std::array company_keys{"visible", "opacity", "iso", "colour-by", "label-style", "atoms"};

// As preset_settings, and without the mode and those keys where the user has left them at their defaults.
Settings settings_open_to_company(const Choices& choices, const Volumes& frames) {
  Settings settings = preset_settings(choices);
  if (choices.scene.mode != Mode::iso) settings.layers[0]["iso"] = "none";
  for (SettingMap& layer : settings.layers) {
    if (text_of(layer, "colour") == "none") layer.erase("colour");  // any colour that is given rules out painting
  }
  Settings open = settings;
  open.scene.erase("mode");
  for (SettingMap& layer : open.layers) {
    for (const char* key : company_keys) layer.erase(key);
  }
  const Settings defaults = settings_of({scene_of_frames(open, frames, 1)});
  if (text_of(settings.scene, "mode") == text_of(defaults.scene, "mode")) settings.scene.erase("mode");
  for (size_t i = 0; i < settings.layers.size(); ++i) {
    for (const char* key : company_keys) {
      if (text_of(settings.layers[i], key) == text_of(defaults.layers[i], key)) settings.layers[i].erase(key);
    }
  }
  return settings;
}

void refit(Choices& choices, const Volumes& frames) {
  const Scene made = scene_of_frames(preset_settings(choices), frames, 1);
  for (size_t i = 0; i < made.layers.size(); ++i) {
    if (is_preset_edited(choices, i)) continue;
    Layer& layer = choices.scene.layers[i];
    Layer& fitted = choices.presets[i].fitted;
    const auto follow = [&](auto member) {
      if (layer.*member == fitted.*member) layer.*member = made.layers[i].*member;
      fitted.*member = made.layers[i].*member;
    };
    follow(&Layer::transfer);
    follow(&Layer::colour_map);
    follow(&Layer::range);
    follow(&Layer::threshold);
    follow(&Layer::window);
  }
}

std::vector<double> preset_levels(const std::string& preset, const OpenFrame& frame) {
  return scene_of_frames({{{"mode", "iso"}}, {{{"transfer", preset}}}}, {frame}, 1).first().iso;
}

void take_preset(Choices& choices, const Volumes& frames, size_t index, const std::string& preset) {
  Settings settings = settings_of(choices);
  leave_to_preset(settings.layers[index], preset);
  for (const char* key : {"colour", "filter", "smooth-labels"}) settings.layers[index].erase(key);
  Layer made = scene_of_frames(settings, frames, 1).layers[index];

  Layer& layer = choices.scene.layers[index];
  if (made.filter != Filter::nearest && layer.filter != Filter::nearest) made.filter = layer.filter;
  if (!layer.iso.empty()) made.iso = preset_levels(preset, frames[index]);
  const Layer before = std::exchange(layer, made);
  if (before.window != choices.presets[index].fitted.window) layer.window = before.window;
  choices.presets[index] = {preset, made};
}

void set_surfaces(Choices& choices, const Volumes& frames, size_t index, bool surfaces) {
  Scene& scene = choices.scene;
  std::vector<double>& levels = scene.layers[index].iso;
  if (surfaces && levels.empty()) levels = preset_levels(choices.presets[index].name, frames[index]);
  if (!surfaces && index > 0) levels.clear();
  if (surfaces != draws_surfaces(scene, index)) scene.mode = surfaces && index == 0 ? Mode::iso : Mode::composite;
}

template <typename Change>
void edit(Document& document, const Volumes& frames, const Change& change) {
  Choices choices = document;
  change(choices);
  refit(choices, frames);
  static_cast<Choices&>(document) = choices;
}

}  // namespace

bool is_preset_edited(const Choices& choices, size_t layer) {
  return choices.scene.layers[layer].transfer != choices.presets[layer].fitted.transfer;
}

void refit_presets(Document& document) {
  edit(document, document.frames(), [](Choices& /*choices*/) {});
}

void note_fitted_presets(Document& document) {
  Settings settings = settings_of(document);
  for (size_t i = 0; i < settings.layers.size(); ++i) leave_to_preset(settings.layers[i], document.presets[i].name);
  const Scene made = scene_of_frames(settings, document.frames(), 1);
  for (size_t i = 0; i < made.layers.size(); ++i) document.presets[i].fitted = made.layers[i];
}

void choose_preset(Document& document, size_t layer, std::string_view preset) {
  const Volumes frames = document.frames();
  edit(document, frames, [&](Choices& choices) { take_preset(choices, frames, layer, std::string(preset)); });
}

void choose_mode(Document& document, Mode mode) {
  const Volumes frames = document.frames();
  edit(document, frames, [&](Choices& choices) {
    if (mode == Mode::iso) set_surfaces(choices, frames, 0, true);
    choices.scene.mode = mode;
  });
}

void choose_surfaces(Document& document, size_t layer, bool surfaces) {
  const Volumes frames = document.frames();
  edit(document, frames, [&](Choices& choices) { set_surfaces(choices, frames, layer, surfaces); });
}

void choose_colour_by(Document& document, size_t layer, std::optional<int> other) {
  const Volumes frames = document.frames();
  edit(document, frames, [&](Choices& choices) {
    choices.scene.layers[layer].colour_by = other;
    if (!other) return;
    require_voxels(*frames.at(*other).volume);
    if (std::cmp_not_equal(*other, layer)) choices.scene.layers[*other].visible = false;
    set_surfaces(choices, frames, layer, true);
  });
}

void choose_label_table(Document& document, size_t layer, const std::string& file) {
  const Volumes frames = document.frames();
  edit(document, frames, [&](Choices& choices) {
    choices.scene.layers[layer].label_table = file;
    take_preset(choices, frames, layer, choices.presets[layer].name);
  });
  if (!file.empty()) document.add_input(file);
}

OpenLayers open_added_file(VolumeReader& reader, const Setup& setup, const Source& file, const Progress& progress) {
  Settings settings = settings_of(setup);
  set_source(settings.layers.emplace_back(), file);
  reader.forget(file.input);
  OpenLayers opened = open_layers(reader, settings, progress, setup.scene.layers.size());
  const auto settled = std::ssize(setup.scene.layers);
  opened.settings.layers.erase(opened.settings.layers.begin(), opened.settings.layers.begin() + settled);
  opened.volumes.erase(opened.volumes.begin(), opened.volumes.begin() + settled);
  return opened;
}

size_t add_layers(Document& document, const OpenLayers& opened) {
  const size_t first = document.scene.layers.size();
  check_layer_count(first + opened.volumes.size());
  Volumes frames = document.frames();
  frames.insert(frames.end(), opened.volumes.begin(), opened.volumes.end());
  edit(document, frames, [&](Choices& choices) {
    Scene& scene = choices.scene;
    Settings settings = settings_open_to_company(choices, document.frames());
    std::ranges::copy(opened.settings.layers, back_inserter(settings.layers));
    const Scene made = scene_of_frames(settings, frames, 1);
    scene.mode = made.mode;
    const Settings chosen = settings_of({made});
    for (size_t i = 0; i < first; ++i) {
      for (const char* key : company_keys) setting(key).read(choices, i, text_of(chosen.layers[i], key));
    }
    for (const Layer& layer : std::span(made.layers).subspan(first)) {
      scene.layers.push_back(layer);
      choices.presets.push_back({.fitted = layer});
    }
  });
  document.set_volumes(frames);
  return first;
}

void change_source(Document& document, size_t layer, const OpenFrame& frame) {
  Volumes frames = document.frames();
  const std::shared_ptr<const Volume> before = std::exchange(frames.at(layer), frame).volume;
  const Volume& now = *frame.volume;
  const bool other_values = now.quantity != before->quantity || now.statistics.missing != before->statistics.missing ||
                            place_of(now, now.frame).x != place_of(*before, before->frame).x;
  Choices choices = document;
  choices.scene.layers[layer].source = frame.source;
  if (now.quantity != before->quantity) {
    const Layer edited = choices.scene.layers[layer];
    take_preset(choices, frames, layer, "auto");
    if (is_preset_edited(document, layer)) choices.scene.layers[layer].transfer = edited.transfer;
  }
  if (other_values) refit(choices, frames);
  static_cast<Choices&>(document) = choices;
  document.set_volumes(frames);
}

}  // namespace splinecast
