#include "cli/help.h"

#include <algorithm>

#include "base/text.h"
#include "base/words.h"
#include "data/examples.h"
#include "scene/colour_map.h"
#include "scene/transfer.h"

namespace splinecast::cli {
namespace {

constexpr std::string_view purpose = "tricubic volume raycaster and field sampler for OpenGL and OpenCL";

std::string usage_of(const Command& command) {
  using Count = Positional::Count;
  std::string usage = command.name.empty() ? "splinecast" : "splinecast " + command.name;
  const auto& [count, name, help] = command.positional;
  if (count == Count::one) usage += " " + name;
  if (count == Count::optional) usage += " [" + name + "]";
  if (count == Count::any) usage += " [" + name + "...]";
  for (const Option& option : command.options) {
    if (option.required) usage += fmt::format(" --{} {}", option.name, option.value);
  }
  return usage + " [options]";
}

std::string term_of(const Option& option) {
  return fmt::format("{}--{}{}{}", option.letter ? fmt::format("-{}, ", option.letter) : "", option.name,
                     option.value.empty() ? "" : " ", option.value);
}

// A term, and its description wrapped in a column beside it.
std::string help_entry(std::string_view term, std::string_view description, size_t column = 28) {
  const std::string start = fmt::format("  {}  ", term);
  if (start.size() <= column) return wrapped(description, fmt::format("{:<{}}", start, column));
  return fmt::format("  {}\n{}", term, wrapped(description, std::string(column, ' ')));
}

std::vector<Option> by_group(std::vector<Option> options) {
  std::erase_if(options, [](const Option& option) { return !option.listed; });
  std::vector<std::string> groups;
  groups.reserve(options.size());
  for (const Option& option : options) groups.push_back(option.group);
  std::ranges::stable_sort(options, {}, [&](const Option& option) { return std::ranges::find(groups, option.group); });
  return options;
}

std::string roff(std::string_view text) {
  std::string escaped = "\\&";
  for (const char letter : text) {
    escaped += letter == '-' ? "\\-" : letter == '\\' ? "\\e" : std::string(1, letter);
  }
  return escaped;
}

std::string roff_entry(std::string_view term, std::string_view description) {
  return fmt::format(".TP\n\\fB{}\\fR\n{}\n", roff(term), roff(description));
}

// The words that may follow an option, where they can be listed.
std::string choices_of(const Option& option) {
  if (option.name.ends_with("transfer")) return joined(preset_names(), " ");
  if (option.name.ends_with("colour-map")) return joined(colour_map_names(), " ");
  if (option.value.find('|') == std::string::npos || option.value.starts_with("NAME")) return "";
  return joined(split_words(option.value, "[|]"), " ");
}

struct Section {
  std::string part;  // the title of the part that it begins, if it begins one
  std::string title, text;
  std::vector<std::pair<std::string, std::string>> entries;
};

// The window's groups are described once, after the commands. A command that takes part of one lists its own.
std::vector<Section> reference_sections(const std::vector<Command>& commands) {
  std::vector<Option> shared = by_group(commands.front().options);
  std::erase_if(shared, [](const Option& option) { return option.group == Option().group; });
  std::vector<Section> sections;
  for (const Command& command : commands) {
    Section& section =
        sections.emplace_back(Section{sections.empty() ? "Commands" : "", usage_of(command), command.summary + "."});
    // INPUT means the same throughout.
    if (!command.positional.name.empty() &&
        (command.name.empty() || command.positional.help != input_positional().help))
      section.entries.emplace_back(command.positional.name, command.positional.help);
    std::vector<std::string_view> groups;
    const std::vector<Option> own = by_group(command.options);
    for (const Option& option : own) {
      const auto count_in = [&](const auto& options) {
        return std::ranges::count(options, option.group, &Option::group);
      };
      if (count_in(own) != count_in(shared)) {
        section.entries.emplace_back(term_of(option), option.help);
      } else if (std::ranges::count(groups, option.group) == 0) {
        groups.emplace_back(option.group);
      }
    }
    if (!groups.empty()) section.text += fmt::format(" It also takes the {}.", lowercase(joined(groups, ", ")));
  }
  for (const Option& option : shared) {
    if (sections.back().title != option.group)
      sections.push_back({&option == shared.data() ? "Shared options" : "", option.group});
    sections.back().entries.emplace_back(term_of(option), option.help);
  }
  return sections;
}

}  // namespace

std::string help_text(const Command& command, const std::vector<Command>& commands) {
  std::string text = fmt::format("{}\n\nUsage: {}\n", command.summary, usage_of(command));
  if (command.name.empty()) {
    text = fmt::format("Splinecast: {}.\n\nUsage: {}\n       splinecast COMMAND [options]\n\nCommands:\n", purpose,
                       usage_of(command));
    for (const Command& other : commands)
      text += help_entry(other.name.empty() ? "(none)" : other.name, other.summary, 16);
    text += "`splinecast COMMAND --help` lists a command's options. Those below are the window's.\n";
  }
  if (!command.positional.name.empty()) text += "\n" + help_entry(command.positional.name, command.positional.help);
  std::string group;
  for (const Option& option : by_group(command.options)) {
    if (std::exchange(group, option.group) != option.group) text += fmt::format("\n{}:\n", group);
    text += help_entry(term_of(option), option.help);
  }
  return text + "\n" + help_entry("-h, --help", "Prints this.") + help_entry("--version", "Prints the version.") +
         "\nExit status: 0 done, 1 failed, 2 wrong usage.";
}

std::string manual_page(const std::vector<Command>& commands) {
  std::string page =
      fmt::format(".TH SPLINECAST 1 \"\" \"Splinecast {}\"\n.SH NAME\nsplinecast \\- {}\n.SH SYNOPSIS\n.nf\n",
                  SPLINECAST_VERSION, purpose);
  for (const Command& command : commands) page += roff(usage_of(command)) + "\n";
  page += ".fi\n";
  for (const Section& section : reference_sections(commands)) {
    if (!section.part.empty())
      page += fmt::format(".SH \"{}\"\n", section.part == "Commands" ? "COMMANDS" : "SHARED OPTIONS");
    page += fmt::format(".SS {}\n{}\n", roff(section.title), roff(section.text));
    for (const auto& [term, help] : section.entries) page += roff_entry(term, help);
  }
  return page + ".SH EXIT STATUS\n0 when done, 1 on a failure, 2 on wrong usage.\n.SH FILES\n" +
         roff_entry("~/.cache/splinecast", "Compiled kernels and measured choices. It may be deleted at any time.") +
         roff_entry("~/.local/state/splinecast", "Recent files, and the scene kept against a crash.");
}

std::string option_reference(const std::vector<Command>& commands) {
  const auto cell = [](std::string_view text) {
    std::string escaped;
    for (const char letter : text) escaped += letter == '|' ? "\\|" : std::string(1, letter);
    return escaped;
  };
  std::string page =
      "# Options\n\n<!-- `splinecast --option-reference` writes this page. -->\n\n"
      "Each shared option is also a key of a [scene file](scenes.md#scene-files), and with `_` for `-` a keyword in "
      "Python.\n"
      "Positions are in INPUT's own world coordinates and unit. `none` clears what a scene file has set.\n";
  for (const Section& section : reference_sections(commands)) {
    if (!section.part.empty()) page += fmt::format("\n## {}\n", section.part);
    page += fmt::format("\n### {}\n\n{}{}| Option | Meaning |\n| --- | --- |\n", section.title, section.text,
                        section.text.empty() ? "" : "\n\n");
    for (const auto& [term, help] : section.entries) page += fmt::format("| `{}` | {} |\n", cell(term), cell(help));
  }
  return std::string(trim(page));
}

std::string bash_completion(const std::vector<Command>& commands) {
  std::string cases;
  std::string names;
  // The window matches any word, so its case comes last.
  for (auto command = commands.rbegin(); command != commands.rend(); ++command) {
    names += command->name + " ";
    std::string options = "--help";
    std::string values;
    for (const Option& option : command->options) {
      options += " --" + option.name;
      const std::string choices = choices_of(option);
      if (!choices.empty()) values += fmt::format("        --{}) words='{}' ;;\n", option.name, choices);
    }
    cases += fmt::format("    {})\n      options='{}'\n      case $3 in\n{}      esac ;;\n",
                         command->name.empty() ? "*" : command->name, options, values);
  }
  return fmt::format(R"(_splinecast() {{
  local options words
  case ${{COMP_WORDS[1]}} in
{}  esac
  if [[ $2 == -* ]]; then words=$options
  elif [[ ${{COMP_LINE:0:COMP_POINT}} == *" example:$2" ]]; then words='{}'
  elif ((COMP_CWORD == 1)); then words='{}'
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
}}
complete -o default -F _splinecast splinecast)",
                     cases, joined(example_names(), " "), names);
}

}  // namespace splinecast::cli
