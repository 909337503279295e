#include "lab/bench.h"

#include <nlohmann/json.hpp>

#include "base/words.h"
#include "cli/console.h"
#include "cli/lab_options.h"
#include "cli/scene_options.h"
#include "lab/report.h"
#include "platform/atomic_file.h"

namespace splinecast::cli {
namespace {

lab::BenchOptions given_bench_options(const Arguments& arguments) {
  lab::BenchOptions options = given_lab_devices(arguments);
  options.quick = arguments.has("quick");
  for (const lab::Factor& factor : lab::sampling_factors()) {
    if (!arguments.has(factor.key)) continue;
    options.choices.emplace_back(factor.key, arguments.all(factor.key, ","));
    lab::chosen_values(options.choices, factor.key);  // refuses a bad value before any work is done
  }
  if (const auto input = arguments.text("input")) options.input = *input;
  options.size = given_size(arguments);

  if (!arguments.positionals.empty()) {
    options.suites.clear();
    for (const std::string& suite : arguments.positionals)
      options.suites.push_back(parse_name<lab::Suite>(suite, "SUITE"));
  } else if (arguments.has("input")) {
    options.suites = {lab::Suite::render};
  } else if (!options.choices.empty()) {
    options.suites = {lab::Suite::sampling};
  }
  return options;
}

void run_bench(const Arguments& arguments) {
  const lab::BenchOptions options = given_bench_options(arguments);
  std::optional<lab::Run> old_run;
  if (const auto path = arguments.text("compare")) old_run = lab::read_run(*path);
  const lab::Run* before = old_run ? &*old_run : nullptr;

  lab::Run run;
  {
    ProgressBar bar("Starting");
    run = lab::run_bench(options, bar.progress(),
                         [&](lab::Suite suite) { bar.set_label(fmt::format("Measuring {}", name(suite))); });
    if (run.results.empty()) fail("nothing could be measured. {}", run.skipped.empty() ? "" : run.skipped.back());
    if (const auto path = arguments.text("report")) write_file(*path, html_report(run, before));
    if (const auto path = arguments.text("csv")) write_file(*path, to_csv(run));
  }
  if (!arguments.has("json")) return print_line(text_report(run, before));

  nlohmann::ordered_json document = to_json(run);
  document["findings"] = findings(run);
  if (before) document["before"] = to_json(*before);
  print_json(document);
}

}  // namespace

Command bench_command() {
  std::vector<Option> options = {
      {"quick", "", "A few cases of each suite."},
      output_file({"report", "OUT.html", "Writes one self-contained page, with plots."}),
      output_file({"csv", "OUT.csv", "Writes a row for each result."}),
      input_file({"compare", "OLD.json", "Sets an earlier run's --json beside this one."}),
      json_option(),
      input_file({"input", "INPUT",
                  "The volume or scene that 'render' and 'baselines' orbit. Default: example:phantom.", "Render"}),
      {"size", "WxH", "Of its pictures. Default: 1920x1080, and less on a software device.", "Render"}};
  options = with_lab_devices(options);
  for (const lab::Factor& factor : lab::sampling_factors()) {
    options.push_back(
        {factor.key, factor.form + ",...", factor.help, "Sampling (every combination of those given is run)"});
  }
  return {.name = "bench",
          .summary = "Measure which API, storage and precision are fastest here",
          .positional = {Positional::Count::any, "SUITE",
                         "classic, sampling, render, handover, baselines or forces. Default: the first four."},
          .options = options,
          .run = run_bench};
}

}  // namespace splinecast::cli
