#include "cli/scene_options.h"

#include <algorithm>

#include "base/words.h"
#include "cli/console.h"
#include "figure/composer.h"

namespace splinecast::cli {
namespace {

std::vector<Option> with_groups_through(Setting::Group last, std::vector<Option> options) {
  for (const Setting& each : all_settings()) {
    if (each.group <= last && each.key != "input") options.push_back(setting_option(each.key));
    if (each.key != "level") continue;
    options.push_back({"host-memory", "SIZE",
                       "The most host memory for voxels, such as 512M or 2G. A volume that needs more than half of it "
                       "is streamed from its file. Default: half of the machine's.",
                       options.back().group});
  }
  return options;
}

// Help lists a layer's options once, and --overlay says how they are prefixed.
std::vector<Option> overlay_options() {
  std::vector<Option> options;
  for (const Setting& each : all_settings()) {
    if (!each.per_layer || each.group == Setting::Group::overlay) continue;
    Option& option = options.emplace_back(setting_option(each.key));
    option.name = overlay_option(each.key);
    option.group = setting_option("overlay-mode").group;
    option.listed = each.key == "input";
  }
  options.front().help =
      "Another layer: a volume or atoms, placed by its own world coordinates. May be repeated. Each input option and "
      "layer option, and --filter and --edge, is --NAME for INPUT and --overlay-NAME for the last --overlay before it: "
      "--overlay map.nii --overlay-threshold 3.";
  return options;
}

}  // namespace

Option setting_option(std::string_view key) {
  constexpr const char* titles[] = {"Input options",  "Field options",   "Layer options",        "Overlay options",
                                    "Camera options", "Picture options", "Path tracing options", "Particle options",
                                    "Figure options", "Movie options"};
  const Setting& found = setting(key);
  const Option option{std::string(key), found.form, found.help, titles[static_cast<size_t>(found.group)]};
  return found.form == "FILE" || key == "transfer" || key == "sky" ? input_file(option) : option;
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
  own = with_groups_through(Setting::Group::movie, std::move(own));
  const std::vector<Option> overlays = overlay_options();
  own.insert(std::ranges::find(own, "overlay-mode", &Option::name), overlays.begin(), overlays.end());
  return own;
}

Settings given_settings(const Arguments& arguments) {
  TypedOptions options = arguments.sequence;
  std::erase_if(options, [](const auto& option) { return !find_setting(option.first); });
  Settings settings = settings_from(options);
  if (arguments.has("fov") && arguments.has("ortho")) fail_usage("give --fov or --ortho, not both");
  return settings;
}

std::optional<glm::ivec2> given_size(const Arguments& arguments) {
  const std::optional<std::string> text = arguments.text("size");
  if (!text) return std::nullopt;
  return about("--size", [&] { return size_within(*text, max_picture_side); });
}

void print_warnings_of(const GridInfo& grid) {
  for (const std::string& warning : grid.warnings) warn(fmt::format("{}: {}", grid.name, warning));
}

Source input_source(const Arguments& arguments) {
  return source_of(gather_settings(arguments.positionals.at(0), given_settings(arguments)).layers[0]);
}

LoadedField load_field(const Arguments& arguments, FieldRequest request) {
  request.components = arguments.has("components");
  request.precision = parse_name<Precision>(arguments.text("precision").value_or("float"), "--precision");
  ProgressBar bar("Reading");
  LoadedField loaded =
      splinecast::load_field(arguments.positionals.at(0), given_settings(arguments), request, bar.progress());
  bar.progress()(1);
  print_warnings_of(loaded.volume());
  return loaded;
}

LoadedScene load_scene_aloud(const std::string& input, const Settings& given, double aspect) {
  ProgressBar bar("Reading");
  LoadedScene loaded = splinecast::load_scene(input, given, aspect, bar.progress());
  bar.progress()(1);
  for (const std::string& warning : loaded.warnings) warn(warning);
  return loaded;
}

}  // namespace splinecast::cli
