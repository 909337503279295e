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
  constexpr std::pair<const char*, const char*> makes_stale[] = {{"transfer", "opacity-length"},
                                                                 {"transfer", "grey-slices"},
                                                                 {"transfer", "label-colours"},
                                                                 {"transfer", "colour"},
                                                                 {"transfer", "colour-map"},
                                                                 {"transfer", "range"},
                                                                 {"transfer", "threshold"},
                                                                 {"colour", "colour-map"},
                                                                 {"colour-map", "colour"},
                                                                 {"label-table", "transfer"},
                                                                 {"label-table", "label-colours"},
                                                                 {"spacing", "affine"},
                                                                 {"origin", "affine"},
                                                                 {"frame", "channel"},
                                                                 {"frame", "time"},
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

}  // namespace

Settings merged(Settings earlier, const Settings& later) {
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
