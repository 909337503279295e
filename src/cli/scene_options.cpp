#include "cli/scene_options.h"

#include "base/words.h"
#include "cli/console.h"
#include "figure/composer.h"

namespace splinecast::cli {
namespace {

std::vector<Option> with_groups_through(Setting::Group last, std::vector<Option> options) {
  for (const Setting& each : all_settings()) {
    if (each.group <= last && each.key != "input") options.push_back(setting_option(each.key));
  }
  return options;
}

void print_warnings_of(const Volume& volume) {
  for (const std::string& warning : volume.warnings) warn(fmt::format("{}: {}", volume.name, warning));
}

}  // namespace

Option setting_option(std::string_view key) {
  constexpr const char* titles[] = {"Input options",   "Field options",    "Camera options", "Picture options",
                                    "Overlay options", "Particle options", "Figure options"};
  const Setting& found = setting(key);
  const Option option{std::string(key), found.form, found.help, titles[static_cast<size_t>(found.group)]};
  return found.form == "FILE" || key.ends_with("transfer") ? input_file(option) : option;
}

std::vector<Option> with_input_options(std::vector<Option> own) {
  return with_groups_through(Setting::Group::input, std::move(own));
}

std::vector<Option> with_field_options(std::vector<Option> own) {
  return with_groups_through(Setting::Group::field, std::move(own));
}

std::vector<Option> with_scene_options(std::vector<Option> own) {
  own.push_back(
      output_file({"save-scene", "FILE", "Writes the scene as JSON. Rendering that file gives the same pixels."}));
  return with_groups_through(Setting::Group::figure, std::move(own));
}

Settings given_settings(const Arguments& arguments) {
  Settings settings;
  for (const auto& [key, values] : arguments.options) {
    if (!find_setting(key)) continue;
    settings[key] = key == "clip" ? arguments.all(key, ";") : values.back();
  }
  check_settings(settings);
  if (settings.contains("fov") && settings.contains("ortho")) fail_usage("give --fov or --ortho, not both");
  return settings;
}

std::optional<glm::ivec2> given_size(const Arguments& arguments) {
  const std::optional<std::string> text = arguments.text("size");
  if (!text) return std::nullopt;
  return about("--size", [&] { return size_within(*text, max_picture_side); });
}

LoadedField load_field(const Arguments& arguments, Use use) {
  ProgressBar bar("Reading");
  LoadedField loaded =
      splinecast::load_field(arguments.positionals.at(0), given_settings(arguments), bar.progress(), use);
  bar.progress()(1);
  print_warnings_of(loaded.volume);
  return loaded;
}

LoadedScene load_scene(const Arguments& arguments, double aspect) {
  ProgressBar bar("Reading");
  LoadedScene loaded =
      splinecast::load_scene(arguments.positionals.at(0), given_settings(arguments), aspect, bar.progress());
  bar.progress()(1);
  print_warnings_of(*loaded.volume);
  if (loaded.overlay) print_warnings_of(*loaded.overlay);
  return loaded;
}

}  // namespace splinecast::cli
