#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/numbers.h"
#include "base/text.h"
#include "cli/console.h"
#include "cli/scene_options.h"
#include "io/volumes/open_volume.h"
#include "io/writers/volume_writer.h"
#include "spline/resample.h"

namespace splinecast::cli {
namespace {

// Three whole numbers are counts. One number, or three with a decimal point among them, is a spacing.
Regridding wanted_grid(const std::string& text, const Volume& volume, Edges edges) {
  std::vector<double> numbers;
  const auto words = split_words(text, "xX,");
  for (const std::string_view word : words) {
    if (const auto number = parse_number(word)) numbers.push_back(*number);
  }
  std::error_code ignored;
  if (numbers.size() < words.size() && (text.starts_with("example:") || std::filesystem::exists(text, ignored))) {
    return regrid_like(volume, read_volume(text));
  }
  const bool positive = std::ranges::all_of(numbers, [](double number) { return number > 0 && std::isfinite(number); });
  if (numbers.size() < words.size() || (numbers.size() != 1 && numbers.size() != 3) || !positive) {
    fail_usage(
        "--resample: {} is not a size such as 128x128x64, a spacing such as 0.5 or 0.5,0.5,1.0, or a volume's file",
        excerpt(text));
  }
  if (numbers.size() == 1) return regrid_to_spacing(volume, edges, glm::dvec3(numbers[0]));
  const glm::dvec3 triple(numbers[0], numbers[1], numbers[2]);
  return text.find_first_of(".-") == text.npos ? regrid_to_dims(volume, edges, triple)
                                               : regrid_to_spacing(volume, edges, triple);
}

void report_conversion(const Arguments& arguments, const Volume& volume, int frames) {
  const std::string output = *arguments.text("output");
  const glm::dvec3 spacing = volume.spacing();
  if (!arguments.has("json")) {
    return note(fmt::format("{}: {} x {} x {} samples, {:.6g} x {:.6g} x {:.6g} apart{}", output, volume.dims.x,
                            volume.dims.y, volume.dims.z, spacing.x, spacing.y, spacing.z,
                            frames > 1 ? fmt::format(", in {} frames", frames) : ""));
  }
  nlohmann::ordered_json document;
  document["output"] = output;
  document["dims"] = std::array{volume.dims.x, volume.dims.y, volume.dims.z};
  document["frames"] = frames;
  document["spacing"] = std::array{spacing.x, spacing.y, spacing.z};
  print_json(document);
}

void run_convert(const Arguments& arguments) {
  const std::string output = *arguments.text("output");
  const bool one_frame = io::output_format(output) == io::OutputFormat::cube || arguments.has("frame");
  const Source source = volume_source(gather_settings(arguments.positionals.at(0), given_settings(arguments)));
  LoadedField loaded = load_field(arguments);
  Volume volume = std::move(loaded.volume);
  const FieldOptions& field = loaded.options;
  const int frames = one_frame || volume.frame > 0 ? 1 : volume.frames();
  if (frames < volume.frames() && !arguments.has("frame"))
    warn(fmt::format("only frame {} of {} is written; --frame picks another", volume.frame, volume.frames()));

  std::optional<Regridding> grid;
  if (const auto text = arguments.text("resample")) grid = wanted_grid(*text, volume, field.edges);
  const Filter filter =
      volume.quantity == Quantity::labels && !arguments.has("filter") ? Filter::nearest : field.filter;
  std::optional<ProgressBar> bar(std::in_place, "Converting");
  const Progress progress = bar->progress();
  const auto regridded = [&](Volume frame, const Progress& part) {
    if (grid) frame = resampled(std::move(frame), *grid, filter, field.edges, part);
    return frame;
  };

  const double share = 1.0 / frames;
  volume = regridded(std::move(volume), progress.part(0, grid ? share / 2 : 0));
  io::VolumeWriter writer(output, volume, frames, progress.part(grid ? share / 2 : 0, share));
  if (frames > 1) {
    const auto opened = open_volume(source.input, source.options);
    for (int frame = 1; frame < frames; ++frame) {
      const Progress part = progress.part(frame * share, (frame + 1) * share);
      writer.add_frame(regridded(load_frame(*opened, frame), part.part(0, 0.5)).floats(), part.part(0.5, 1));
    }
  }
  progress(1);
  writer.commit();
  bar.reset();
  for (const std::string& warning : writer.warnings()) warn(fmt::format("{}: {}", output, warning));
  if (grid && volume.statistics.non_finite > 0)
    warn(
        fmt::format("{} samples are NaN: they lie outside the input, or beside its own", volume.statistics.non_finite));
  report_conversion(arguments, volume, frames);
}

}  // namespace

Command convert_command() {
  return {
      "convert", "Write a volume as NRRD, NIfTI, .npy or cube, on its own grid or another", input_positional(),
      with_input_options(
          {output_option(
               "FILE", "Ends in .nrrd, .nii, .npy or .cube; .gz may follow. Holds all frames unless --frame is given.",
               true),
           input_file(
               {"resample", "GRID",
                "A size (128x128x64), a spacing in world units (0.5 or 0.5,0.5,1.0), or a volume whose grid to take."}),
           setting_option("filter"), setting_option("edge"), json_option()}),
      run_convert};
}

}  // namespace splinecast::cli
