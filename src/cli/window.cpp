#include "ui/window.h"

#include <cstdio>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "cli/console.h"
#include "cli/scene_options.h"
#include "data/examples.h"
#include "platform/desktop.h"
#include "platform/file_guard.h"
#include "platform/locations.h"
#include "platform/terminal.h"

namespace splinecast::cli {
namespace {

void log_frame(const nlohmann::json& record) {
  std::puts(record.dump(-1, ' ', true, nlohmann::json::error_handler_t::replace).c_str());
  std::fflush(stdout);
}

void open_window(const Arguments& arguments) {
  ui::WindowOptions options;
  options.input =
      arguments.positionals.empty() ? fmt::format("example:{}", example_names()[0]) : arguments.positionals[0];
  options.settings = given_settings(arguments);
  options.save_scene = arguments.text("save-scene").value_or("");
  options.size = given_size(arguments).value_or(options.size);
  options.scale = static_cast<float>(arguments.number("ui-scale", 0.5, 4).value_or(0));
  options.on_warning = warn;
  if (arguments.has("log-frames")) options.on_frame = log_frame;

  // A file that cannot be read gets a message in the window. A name that is no file is a slip in the terminal.
  std::error_code error;
  if (!options.input.starts_with("example:") && !is_url(options.input) &&
      !exists(std::filesystem::status(options.input, error))) {
    fail("{}: {}", options.input, error.message());
  }
  set_process_guard(std::nullopt);  // the window checks each of its saves
  close_own_console();
  try {
    ui::run_window(options);
  } catch (const Error& failure) {
    if (failure.kind() != Error::Kind::usage) show_message_box(failure.what());
    throw;
  }
}

}  // namespace

Command window_command() {
  return {"",
          "Open the window; without INPUT, on a built-in example",
          {Positional::Count::optional, "INPUT", input_positional().help},
          with_scene_options({
              {"size", "WxH", "The window's size, before the desktop's scale. Default 1280x720."},
              {"ui-scale", "S", "The size of the controls and text, as a factor. Default: the desktop's."},
              {"log-frames", "",
               "Prints the window's state as a line of JSON after each frame, for scripts that drive it."},
          }),
          open_window};
}

}  // namespace splinecast::cli
