#include "cli/command.h"

#include "base/words.h"
#include "data/examples.h"

namespace splinecast::cli {

std::optional<std::string> Arguments::text(const std::string& name) const {
  const auto given = options.find(name);
  if (given == options.end()) return std::nullopt;
  return given->second.empty() ? "" : given->second.back();
}

std::string Arguments::all(const std::string& name, std::string_view separator) const {
  const std::vector<std::string>& values = options.at(name);
  return joined(std::vector<std::string_view>(values.begin(), values.end()), separator);
}

std::optional<double> Arguments::number(const std::string& name, double low, double high) const {
  if (!has(name)) return std::nullopt;
  return about("--" + name, [&] { return number_within(*text(name), low, high); });
}

std::optional<long long> Arguments::integer(const std::string& name, long long low, long long high) const {
  if (!has(name)) return std::nullopt;
  return about("--" + name,
               [&] { return integer_within(*text(name), static_cast<double>(low), static_cast<double>(high)); });
}

std::vector<double> Arguments::numbers(const std::string& name, double low, double high) const {
  std::vector<double> list;
  const std::optional<std::string> given = text(name);
  if (!given) return list;
  for (const std::string_view piece : split_at(*given, given->find(';') != std::string::npos ? ";" : ","))
    list.push_back(about("--" + name, [&] { return number_within(piece, low, high); }));
  return list;
}

Positional input_positional() {
  return {Positional::Count::one, "INPUT",
          fmt::format("A volume file, a folder of DICOM or image slices, a Zarr store or its URL, atoms, a saved scene "
                      "(.json), or one of example:{}.",
                      joined(example_names(), ", example:"))};
}

Option json_option() { return {"json", "", "Prints one JSON document on stdout."}; }

Option input_file(Option option) {
  option.file = FileUse::read;
  return option;
}

Option output_file(Option option) {
  option.file = FileUse::written;
  return option;
}

Option output_option(std::string value, std::string help, bool required) {
  return output_file(
      {.name = "output", .value = std::move(value), .help = std::move(help), .letter = 'o', .required = required});
}

}  // namespace splinecast::cli
