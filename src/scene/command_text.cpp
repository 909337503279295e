// A scene as a command line.
#include "base/words.h"
#include "scene/settings.h"

namespace splinecast {
namespace {

// Only those whose default is the same for every volume may be left out.
void erase_plain(SettingMap& settings, const SettingMap& plain, std::initializer_list<const char*> keys) {
  for (const char* key : keys) {
    if (text_of(settings, key) == text_of(plain, key)) settings.erase(key);
  }
}

Settings needed_settings(const Setup& setup) {
  const Scene& scene = setup.scene;
  const Settings plain = settings_of({});
  Settings settings = settings_of(setup);
  erase_plain(settings.scene, plain.scene,
              {"backend",        "fetch",      "max-memory",  "shading",      "background", "transparent",
               "step",           "skip",       "refine",      "crop",         "repeat",     "layout",
               "orientation",    "axes",       "scale-bar",   "colour-bar",   "slice-zoom", "radiological",
               "show-crosshair", "time-stamp", "mosaic-axis", "mosaic-slices"});
  for (const Setting& each : all_settings()) {
    if (each.group == Setting::Group::path)
      erase_plain(settings.scene, scene.traces_paths() ? plain.scene : settings.scene, {each.key.c_str()});
  }
  if (scene.shading == Shading::path) settings.scene["refine"] = std::to_string(scene.refine);
  for (const char* key : {"seconds", "play"}) settings.scene.erase(key);
  if (scene.particles.count == 0)
    std::erase_if(settings.scene, [](const auto& each) { return each.first.starts_with("particle-"); });
  if (scene.layout == Layout::single)
    for (const char* key : {"crosshair", "slice-zoom", "slice-centre"}) settings.scene.erase(key);
  if (scene.camera.ortho > 0) settings.scene.erase("fov");

  for (SettingMap& layer : settings.layers) {
    // These have plain defaults wherever the filter is named and the transfer function is knots, as they are here.
    erase_plain(layer, plain.layers[0],
                {"frame", "opacity-length", "label-colours", "colour", "colour-map", "range", "threshold", "opacity",
                 "gradient-opacity", "grey-slices", "iso", "label-table", "hide-labels", "only-label", "label-style",
                 "smooth-labels", "bonds", "cut", "window"});
    if (settings.layers.size() == 1) erase_plain(layer, plain.layers[0], {"visible", "blend", "colour-by", "atoms"});
  }
  if (scene.mode != Mode::iso) settings.layers[0].erase("iso");
  return settings;
}

// After a blank, a value that begins with two dashes would pass for an option.
std::string option_words(std::string_view option, const std::string& text) {
  return fmt::format(" --{}{}{}", option, text.starts_with("--") ? '=' : ' ', shell_quoted(text));
}

}  // namespace

std::string as_command(const Setup& setup, glm::ivec2 size) {
  Settings settings = needed_settings(setup);
  settings.layers[0].erase("input");
  settings.layers[0].merge(settings.scene);

  const std::string& input = setup.scene.first().source.input;
  std::string command = fmt::format("splinecast render {} -o picture.png --size {}x{}",
                                    shell_quoted(input.starts_with('-') ? "./" + input : input), size.x, size.y);
  for (size_t layer = 0; layer < settings.layers.size(); ++layer) {
    for (const Setting& each : all_settings()) {
      const auto given = settings.layers[layer].find(each.key);
      if (given != settings.layers[layer].end())
        command += option_words(layer == 0 ? each.key : overlay_option(each.key), given->second);
    }
  }
  return command;
}

}  // namespace splinecast
