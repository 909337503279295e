#include "cli/parse.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "base/text.h"
#include "base/words.h"
#include "scene/settings.h"

namespace splinecast::cli {
namespace {

// CLI11 would give a switch whatever follows it, and take the word after `--name=` as the value.
void spell_out_values(const Command& command, std::vector<std::string>& words) {
  for (size_t i = 0; i < words.size() && words[i] != "--"; ++i) {
    for (const Option& option : command.options) {
      if (words[i] == "--" + option.name + "=") fail_usage("--{} needs a value", option.name);
      if (words[i] != "--" + option.name || option.value != switch_form) continue;
      if (i + 1 == words.size() || !typed_switch(words[i + 1])) words[i] += "=on";
    }
  }
}

[[noreturn]] void fail_unknown_option(const Command& command, std::string_view word) {
  word = word.substr(0, word.find('='));
  std::vector<std::string_view> names;
  for (const Option& option : command.options) names.emplace_back(option.name);
  const auto nearest = nearest_name(names, word.substr(std::min(word.find_first_not_of('-'), word.size())), true);
  fail_usage("unknown option {}{}", word, nearest.empty() ? "" : fmt::format("; did you mean --{}?", nearest));
}

void check_counts(const Command& command, const Arguments& arguments) {
  using Count = Positional::Count;
  const Count count = command.positional.count;
  const size_t most = count == Count::none ? 0 : 1;
  if (count != Count::any && arguments.positionals.size() > most) {
    fail_usage("unexpected argument {}", excerpt(arguments.positionals[most]));
  }
  if (count == Count::one && arguments.positionals.empty()) fail_usage("{} is missing", command.positional.name);
  for (const Option& option : command.options) {
    if (option.required && !arguments.has(option.name)) fail_usage("--{} {} is required", option.name, option.value);
  }
}

}  // namespace

Arguments parse_arguments(const Command& command, std::vector<std::string> words) {
  std::vector<Option> options = command.options;
  options.push_back({.name = "help", .letter = 'h'});
  options.push_back({.name = "version"});

  CLI::App app;
  app.set_help_flag();
  app.allow_extras();
  for (const Option& option : options) {
    const std::string names = (option.letter ? fmt::format("-{},--", option.letter) : "--") + option.name;
    CLI::Option* added = option.value.empty() ? app.add_flag(names)->disable_flag_override()
                                              : app.add_option(names)->type_name(option.value)->expected(1);
    added->allow_extra_args(false)->take_all();
  }
  const CLI::Option* positionals = app.add_option("positionals")->expected(0, -1)->allow_extra_args()->take_all();

  spell_out_values(command, words);
  std::reverse(words.begin(), words.end());
  try {
    app.parse(words);
  } catch (const CLI::ParseError& error) {
    fail_usage("{}", error.what());
  }

  Arguments arguments{.positionals = positionals->results()};
  for (const Option& option : options) {
    const auto& values = app.get_option("--" + option.name)->results();
    if (!values.empty()) arguments.options[option.name] = values;
  }
  if (arguments.has("help") || arguments.has("version")) return arguments;
  for (const std::string& word : app.remaining()) {
    if (word != "--") fail_unknown_option(command, word);
  }
  for (const auto& [name, values] : arguments.options) {
    const auto is_option = [](const std::string& value) { return value.starts_with("--"); };
    if (std::ranges::any_of(values, is_option)) fail_usage("--{} needs a value", name);
  }
  check_counts(command, arguments);
  return arguments;
}

}  // namespace splinecast::cli
