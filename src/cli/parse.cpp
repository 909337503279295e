#include "cli/parse.h"

#include <algorithm>

#include "base/text.h"
#include "base/words.h"
#include "scene/settings.h"

namespace splinecast::cli {
namespace {

struct OptionWord {
  const Option* option = nullptr;  // null if the command has no such option
  std::optional<std::string> value;
};

const Option* option_named(const Command& command, const std::string& name) {
  const auto found = std::ranges::find(command.options, british_spelling(name), &Option::name);
  return found == command.options.end() ? nullptr : &*found;
}

// Takes apart `--name`, `--name=value`, `-o`, `-o=value` or `-ovalue`.
OptionWord option_word(const Command& command, const std::string& word) {
  const size_t equals = word.find('=');
  const std::string name = word.substr(0, equals);
  const auto value = equals == std::string::npos ? std::nullopt : std::optional(word.substr(equals + 1));
  if (name.starts_with("--")) return {option_named(command, name.substr(2)), value};
  const auto found = std::ranges::find(command.options, word[1], &Option::letter);
  // `-orbit` lacks a dash. It is not `-o rbit`.
  if (found == command.options.end() || option_named(command, name.substr(1))) return {};
  return {&*found, name.size() == 2 ? value : word.substr(2)};
}

[[noreturn]] void fail_unknown_option(const Command& command, std::string_view word) {
  word = word.substr(0, word.find('='));
  std::vector<std::string_view> names;
  names.reserve(command.options.size());
  for (const Option& option : command.options) names.emplace_back(option.name);
  const auto nearest = nearest_name(names, word.substr(std::min(word.find_first_not_of('-'), word.size())), true);
  fail_usage("unknown option {}{}", word, nearest.empty() ? "" : fmt::format("; did you mean --{}?", nearest));
}

// Takes the first of the `following` words, if that is the value. It may begin with one dash, as a number does.
std::string value_of(const OptionWord& word, std::span<const std::string>& following) {
  const Option& option = *word.option;
  if (option.value.empty()) {
    if (word.value) fail_usage("--{} takes no value", option.name);
    return "";
  }
  if (word.value && !word.value->empty()) return *word.value;
  if (!word.value && option.value == switch_form && (following.empty() || !typed_switch(following[0]))) return "on";
  if (word.value || following.empty() || following[0].starts_with("--")) fail_usage("--{} needs a value", option.name);
  return std::exchange(following, following.subspan(1))[0];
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

Arguments parse_arguments(const Command& command, std::span<const std::string> words) {
  Arguments arguments;
  std::vector<std::string> unknown;
  for (bool options_ended = false; !words.empty();) {
    const std::string& word = std::exchange(words, words.subspan(1))[0];
    if (options_ended || word.size() < 2 || word[0] != '-') {
      arguments.positionals.push_back(word);
    } else if (word == "--") {
      options_ended = true;
    } else if (word == "-h" || word == "--help" || word == "--version") {
      return {.options = {{word == "--version" ? "version" : "help", {}}}};
    } else if (const OptionWord known = option_word(command, word); known.option) {
      const auto& [name, value] = arguments.sequence.emplace_back(known.option->name, value_of(known, words));
      arguments.options[name].push_back(value);
    } else {
      unknown.push_back(word);
    }
  }
  if (!unknown.empty()) fail_unknown_option(command, unknown[0]);
  check_counts(command, arguments);
  return arguments;
}

}  // namespace splinecast::cli
