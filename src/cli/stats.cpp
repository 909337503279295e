#include "analysis/label_statistics.h"
#include "cli/console.h"
#include "cli/scene_options.h"
#include "platform/atomic_file.h"

namespace splinecast::cli {
namespace {

void run_stats(const Arguments& arguments) {
  Settings given = given_settings(arguments);
  SettingMap labels{{"input", *arguments.text("labels")}, {"transfer", "labels"}};
  labels.insert(given.layers[0].extract("label-table"));
  if (const auto channel = arguments.text("labels-channel")) labels["channel"] = *channel;
  if (const auto affine = arguments.text("labels-affine")) labels["affine"] = *affine;
  given.layers.push_back(labels);
  const LoadedScene loaded = load_scene_aloud(arguments.positionals[0], given);
  if (loaded.volumes.size() > 2)
    fail_usage(
        "there are several channels: choose that of INPUT with --channel, and that of the labels with "
        "--labels-channel");

  ProgressBar bar("Measuring");
  std::vector<std::string> warnings;
  const std::string table =
      statistics_as_csv(statistics_by_label(loaded.scene, loaded.volumes, 0, 1, warnings, bar.progress()));
  for (const std::string& warning : warnings) warn(warning);
  const std::string path = arguments.text("output").value_or("-");
  path == "-" ? print_line(table.substr(0, table.size() - 1)) : write_file(path, table);
}

}  // namespace

Command stats_command() {
  Option table = setting_option("label-table");
  table.group = Option().group;
  return {"stats", "Give each label's volume, and the mean and spread of the values in it", input_positional(),
          with_input_options({input_file({.name = "labels",
                                          .value = "FILE",
                                          .help = "A volume of whole numbers, on any grid. 0 is no label.",
                                          .required = true}),
                              table,
                              {"labels-channel", "N|NAME", "The channel of that volume, where it has several."},
                              {"labels-affine", "12 NUMBERS", "As --affine, for that volume."},
                              output_option("OUT.csv", "The table. Default: standard output.")}),
          run_stats};
}

}  // namespace splinecast::cli
