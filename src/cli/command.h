// Commands describe themselves as plain data, from which parsing and help are made.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace splinecast::cli {

// What a command does with the file that an option names. Before it runs, all such files are checked against each
// other.
enum class FileUse { none, read, written };

struct Option {
  std::string name;   // without dashes
  std::string value;  // as help shows it, such as "X,Y,Z"; empty for a flag
  std::string help;
  std::string group = "Options";
  char letter = 0;  // short form
  bool required = false;
  FileUse file = FileUse::none;
  bool listed = true;  // in help
};

struct Arguments {
  std::vector<std::string> positionals;
  std::map<std::string, std::vector<std::string>> options;    // those given, each with its values in order
  std::vector<std::pair<std::string, std::string>> sequence;  // the same, as they were given

  bool has(const std::string& name) const { return options.contains(name); }
  // The last value given.
  std::optional<std::string> text(const std::string& name) const;
  // Every value of an option that was given.
  std::string all(const std::string& name, std::string_view separator) const;
  // These fail as wrong usage outside [low, high].
  std::optional<double> number(const std::string& name, double low, double high) const;
  std::optional<long long> integer(const std::string& name, long long low, long long high) const;
  // With commas between them, or semicolons, which allow decimal commas. Empty where the option is not given.
  std::vector<double> numbers(const std::string& name, double low, double high) const;
};

struct Positional {
  enum class Count { none, optional, one, any };
  Count count = Count::none;
  std::string name;
  std::string help;
};

struct Command {
  std::string name;  // empty for the window
  std::string summary;
  Positional positional;
  std::vector<Option> options;
  std::function<void(const Arguments&)> run;  // fails by throwing
};

Positional input_positional();
Option json_option();
Option input_file(Option option);
Option output_file(Option option);
// -o, --output.
Option output_option(std::string value, std::string help, bool required = false);

// Each is in the file of its name.
Command window_command();
Command render_command();
Command info_command();
Command convert_command();
Command mesh_command();
Command stats_command();
Command sample_command();
Command trace_command();
Command relax_command();
Command kernel_command();
Command coefficients_command();
Command bench_command();
Command precision_command();
Command doctor_command();

}  // namespace splinecast::cli
