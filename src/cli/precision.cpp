#include "lab/precision.h"

#include <nlohmann/json.hpp>

#include "cli/console.h"
#include "cli/lab_options.h"
#include "cli/scene_options.h"

namespace splinecast::cli {
namespace {

void run_precision(const Arguments& arguments) {
  const lab::BenchOptions options = given_lab_devices(arguments);
  std::optional<LoadedField> field;
  if (!arguments.positionals.empty()) field = load_field(arguments);
  const lab::Precision precision = [&] {
    ProgressBar bar("Probing");
    return measure_precision(options, field ? &field->volume() : nullptr, field ? field->options.edges : Edges{},
                             bar.progress());
  }();
  arguments.has("json") ? print_json(to_json(precision)) : print_line(precision_text(precision));
}

}  // namespace

Command precision_command() {
  return {.name = "precision",
          .summary = "Find how exact the texture unit's filtering is, and what exact reads cost",
          .positional = {Positional::Count::optional, "INPUT",
                         "A volume on which to measure the errors too, in its own units."},
          .options = with_input_options(with_lab_devices({json_option()})),
          .run = run_precision};
}

}  // namespace splinecast::cli
