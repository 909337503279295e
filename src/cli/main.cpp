#include <algorithm>
#include <cstdio>
#include <cstring>
#include <filesystem>

#include "base/text.h"
#include "base/words.h"
#include "cli/console.h"
#include "cli/help.h"
#include "cli/parse.h"
#include "document/scene_file.h"
#include "platform/file_guard.h"
#include "platform/terminal.h"

namespace splinecast::cli {
namespace {

// A first word that is no command is the window's INPUT, unless it is no file and nearly a command.
void refuse_mistyped_command(const std::vector<Command>& commands, const std::string& word) {
  std::vector<std::string_view> names;
  names.reserve(commands.size());
  for (const Command& command : commands) names.emplace_back(command.name);
  const std::string_view nearest = nearest_name(names, word, true);
  std::error_code ignored;
  if (!nearest.empty() && !word.starts_with('-') && !std::filesystem::exists(word, ignored)) {
    fail_usage("{} is neither a command nor a file; did you mean `splinecast {}`?", excerpt(word), nearest);
  }
}

// The files that the command line names. Readers add those that these lead to, such as a scene's volume or its slices.
FileGuard guard_of(const Command& command, const Arguments& arguments) {
  FileGuard guard;
  if (command.positional.name == input_positional().name && !arguments.positionals.empty()) {
    const std::string& input = arguments.positionals[0];
    std::error_code ignored;
    if (std::filesystem::equivalent(input, arguments.text("save-scene").value_or(""), ignored) &&
        is_scene_file(input)) {
      guard.allow_replacing(input);
    }
    guard.add_input(input);
  }
  for (const Option& option : command.options) {
    if (!arguments.has(option.name)) continue;
    for (const std::string& each : arguments.options.at(option.name)) {
      if (option.file == FileUse::read) guard.add_input(each == "-" ? "/dev/stdin" : each);
    }
    const std::string path = *arguments.text(option.name);
    if (option.file == FileUse::written && path != "-") guard.add_output(path);
  }
  return guard;
}

// `invocation` becomes the program's and the command's name, for messages.
void run_words(std::vector<std::string> words, std::string& invocation) {
  const std::vector<Command> commands = {
      window_command(),       render_command(), info_command(),      convert_command(), mesh_command(),
      stats_command(),        sample_command(), trace_command(),     relax_command(),   kernel_command(),
      coefficients_command(), bench_command(),  precision_command(), doctor_command()};
  if (words == std::vector<std::string>{"--manual-page"}) return print_line(manual_page(commands));
  if (words == std::vector<std::string>{"--option-reference"}) return print_line(option_reference(commands));
  if (words == std::vector<std::string>{"--bash-completion"}) return print_line(bash_completion(commands));
  if (!words.empty() && words[0] == "help") {
    words.erase(words.begin());
    words.emplace_back("--help");
  }

  auto command = words.empty() ? commands.end() : std::ranges::find(commands, words[0], &Command::name);
  if (command != commands.end()) {
    invocation += " " + words[0];
    words.erase(words.begin());
  } else {
    if (!words.empty()) refuse_mistyped_command(commands, words[0]);
    command = std::ranges::find(commands, "", &Command::name);
  }

  const Arguments arguments = parse_arguments(*command, words);
  if (arguments.has("help")) return print_line(help_text(*command, commands));
  if (arguments.has("version")) return print_line("splinecast " SPLINECAST_VERSION);
  set_process_guard(guard_of(*command, arguments));
  use_host_memory(arguments.text("host-memory").value_or("0"));
  command->run(arguments);
}

int exit_status_of(const std::vector<std::string>& words) {
  std::string invocation = "splinecast";
  try {
    run_words(words, invocation);
    if (std::fflush(stdout) != 0 || std::ferror(stdout)) fail("cannot write to stdout: {}", std::strerror(errno));
    return 0;
  } catch (const Error& error) {
    note(fmt::format("splinecast: {}", caught_signal() != 0 ? "interrupted" : error.what()));
    if (caught_signal() != 0) return 128 + caught_signal();
    if (error.kind() != Error::Kind::usage) return 1;
    note(fmt::format("`{} --help` lists the options.", invocation));
    return 2;
  } catch (const std::bad_alloc&) {
    note("splinecast: out of memory");
  } catch (const std::exception& error) {
    note(fmt::format("splinecast: {}", error.what()));
  }
  return 1;
}

}  // namespace
}  // namespace splinecast::cli

int main(int argc, char** argv) { return splinecast::cli::exit_status_of(splinecast::start_program(argc, argv)); }
