// Later settings over earlier ones, as the command line goes over a scene file.
#include <algorithm>
#include <set>

#include "scene/camera.h"
#include "scene/setting_values.h"

namespace splinecast {
namespace {

// Past the layers from `first` on that are different channels of one file.
size_t end_of_file(const std::vector<SettingMap>& layers, size_t first) {
  std::set<std::string> channels;
  size_t end = first;
  while (end < layers.size() && layers[end].contains("channel") &&
         text_of(layers[end], "input") == text_of(layers[first], "input") &&
         text_of(layers[end], "series") == text_of(layers[first], "series") &&
         channels.insert(text_of(layers[end], "channel")).second) {
    ++end;
  }
  return std::max(end, first + 1);
}

void erase_layers(std::vector<SettingMap>& layers, size_t first, size_t end) {
  layers.erase(layers.begin() + static_cast<ptrdiff_t>(first), layers.begin() + static_cast<ptrdiff_t>(end));
  for (SettingMap& layer : layers) {
    const auto painter = typed_number(text_of(layer, "colour-by"));
    if (!painter || *painter < static_cast<double>(first)) continue;
    layer.erase("colour-by");
    const auto index = static_cast<size_t>(*painter);
    if (index >= end) layer["colour-by"] = std::to_string(index - (end - first));
  }
}

void merge_layer(SettingMap& earlier, const SettingMap& later) {
  constexpr std::pair<const char*, const char*> makes_stale[] = {
      {"transfer", "opacity-length"}, {"transfer", "grey-slices"},
      {"transfer", "label-colours"},  {"transfer", "colour"},
      {"transfer", "colour-map"},     {"transfer", "range"},
      {"transfer", "threshold"},      {"range", "window"},
      {"colour", "colour-map"},       {"colour-map", "colour"},
      {"label-table", "transfer"},    {"label-table", "label-colours"},
      {"spacing", "affine"},          {"origin", "affine"},
      {"frame", "channel"},           {"frame", "time"},
      {"overlay-mode", "visible"}};
  const auto is_changed = [&](const char* key) {
    return later.contains(key) && text_of(later, key) != text_of(earlier, key);
  };
  if (is_changed("input") || std::ranges::any_of(voxel_keys, is_changed)) earlier.erase("checksum");
  if (is_changed("input") || is_changed("channel")) earlier.erase("name");
  for (const auto& [key, stale] : makes_stale) {
    if (later.contains(key)) earlier.erase(stale);
  }
  // At 0 it leaves the choice to channel and time, and still keeps a file of channels to one layer.
  if (earlier.contains("frame") && (later.contains("channel") || later.contains("time"))) earlier["frame"] = "0";
  for (const auto& [key, text] : later) earlier[key] = text;
}

// Into all the channels of the file whose layers begin at `first`, or into the one that `later` picks.
void merge_file(std::vector<SettingMap>& layers, size_t first, const SettingMap& later) {
  size_t end = end_of_file(layers, first);
  if (later.contains("channel") || later.contains("frame")) {
    size_t picked = first;
    for (size_t i = first; i < end && later.contains("channel"); ++i) {
      for (const char* key : {"name", "channel"}) {
        if (lowercase(text_of(layers[i], key)) == lowercase(text_of(later, "channel"))) picked = i;
      }
    }
    erase_layers(layers, picked + 1, end);
    erase_layers(layers, first, picked);
    end = first + 1;
  }
  for (size_t i = first; i < end; ++i) merge_layer(layers[i], later);
}

void merge_overlays(std::vector<SettingMap>& layers, std::span<const SettingMap> later) {
  const size_t first = end_of_file(layers, 0);
  if (later.front().contains("input")) {
    erase_layers(layers, first, layers.size());
    std::ranges::copy_if(later, back_inserter(layers),
                         [](const SettingMap& layer) { return !setting_values::is_none(text_of(layer, "input")); });
  } else if (layers.size() > 1) {
    // No option names a later overlay, so `checksum` is for them all.
    for (size_t i = first; i < layers.size() && later.front().contains("checksum"); ++i) layers[i].erase("checksum");
    merge_file(layers, first < layers.size() ? first : 1, later.front());
  }
}

// How a file is read and placed, which is its own affair. Which of its frames is shown belongs to a look.
constexpr std::array file_keys{"input", "format", "series", "spacing", "origin", "affine",
                               "unit",  "dims",   "type",   "endian",  "offset", "checksum"};

// The file keys of each file's first layer.
std::vector<SettingMap> files_of(const Settings& settings) {
  std::vector<SettingMap> files;
  std::set<std::string> inputs;
  for (SettingMap layer : settings.layers) {
    // A checksum is of one frame.
    std::erase_if(layer, [](const auto& each) {
      return each.first == "checksum" || std::ranges::count(file_keys, each.first) == 0;
    });
    if (inputs.insert(text_of(layer, "input")).second) files.push_back(layer);
  }
  return files;
}

void put_file(SettingMap& layer, const SettingMap& file) {
  const std::string old = text_of(layer, "input"), title = text_of(layer, "name");
  if (old != text_of(file, "input")) {
    for (const char* key : file_keys) layer.erase(key);
  }
  merge_layer(layer, file);
  if (!title.empty() && !old.ends_with(title) && !layer.contains("channel")) layer.emplace("name", title);
}

}  // namespace

Settings merged_with_look(const Settings& earlier, Settings look, Settings later) {
  if (!look.layers[0].contains("input")) {
    Settings both = merged(earlier, look);
    if (!look.keyframes.empty()) both.keyframes = look.keyframes;
    return merged(both, later);
  }
  std::vector<SettingMap> files = files_of(earlier);
  const std::vector<SettingMap> old_files = files_of(look);
  const bool names_overlays = later.layers.size() > 1 && later.layers[1].contains("input");
  const bool drops_overlays = names_overlays && setting_values::is_none(text_of(later.layers[1], "input"));
  if (names_overlays && !drops_overlays) {
    files.resize(1);
    files.insert(files.end(), later.layers.begin() + 1, later.layers.end());
    later.layers.resize(1);
  }
  const auto number_of = [&](const SettingMap& layer) -> size_t {
    const auto input_of = [](const SettingMap& file) { return text_of(file, "input"); };
    return std::ranges::find(old_files, input_of(layer), input_of) - old_files.begin();
  };
  Borrowing borrowing{look.borrowing.value_or(Borrowing()).place, later.scene};
  borrowing.own.insert(later.layers[0].begin(), later.layers[0].end());
  for (size_t i = files.size(); i < old_files.size() && !drops_overlays; ++i)
    borrowing.others.push_back(text_of(old_files[i], "input"));
  for (SettingMap& layer : look.layers) {
    if (const size_t number = number_of(layer); number < files.size()) put_file(layer, files[number]);
  }
  for (size_t i = old_files.size(); i < files.size(); ++i) look.layers.push_back(files[i]);

  look.borrowing.reset();
  std::error_code ignored;
  const std::string input = text_of(files[0], "input"), old_input = text_of(old_files[0], "input");
  if (input != old_input && !std::filesystem::equivalent(input, old_input, ignored)) {
    look.borrowing = borrowing;
    // They were measured on the other subject.
    for (const char* key : {"ruler", "angle"}) look.scene.erase(key);
  }
  return merged(look, later);
}

Settings merged(Settings earlier, const Settings& later) {
  // A number of frames is not a number of paths.
  const auto is_path = [](const Settings& settings) { return lowercase(text_of(settings.scene, "shading")) == "path"; };
  if (later.scene.contains("shading") && is_path(later) != is_path(earlier)) earlier.scene.erase("refine");
  const SettingMap& input = later.layers.front();
  if (input.contains("time")) {
    // The others then follow the first, when they are opened.
    for (SettingMap& layer : std::span(earlier.layers).subspan(1)) {
      if (layer.erase("time") == 0) continue;
      layer.erase("frame");
      layer.erase("checksum");
    }
  }
  // The overlays go first, while `colour-by` still counts the earlier layers.
  if (later.layers.size() > 1) merge_overlays(earlier.layers, std::span(later.layers).subspan(1));
  merge_file(earlier.layers, 0, input);

  SettingMap& scene = earlier.scene;
  if (later.scene.contains("fov")) scene.erase("ortho");
  if (input.contains("iso")) scene.erase("mode");
  for (const auto& [key, text] : later.scene) scene[key] = text;
  if ((later.scene.contains("eye") || later.scene.contains("target")) && !later.scene.contains("up")) {
    if (!has_usable_up(applied({scene}).scene.camera)) scene.erase("up");
  }
  return earlier;
}

}  // namespace splinecast
