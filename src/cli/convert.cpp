#include <glm/glm.hpp>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/numbers.h"
#include "base/text.h"
#include "base/words.h"
#include "cli/console.h"
#include "cli/scene_options.h"
#include "data/frame_choice.h"
#include "document/open_frame.h"
#include "io/volumes/cropped_source.h"
#include "io/volumes/open_volume.h"
#include "io/writers/volume_writer.h"
#include "platform/host_memory.h"
#include "spline/resample.h"

namespace splinecast::cli {
namespace {

// Along the world's axes, around all samples. Each axis takes its step from the old one that is most nearly parallel.
Regridding upright_grid(const GridInfo& volume) {
  constexpr double longest_axis = 1 << 20;
  const glm::dmat3 steps(volume.world_from_voxel);
  const glm::dvec3 lengths = volume.spacing();
  glm::dmat4 world_from_new(1);
  glm::ivec3 dims(1);
  for (int axis = 0; axis < 3; ++axis) {
    const glm::dvec3 along = glm::abs(glm::transpose(steps)[axis]);
    const int nearest =
        std::max({0, 1, 2}, [&](int a, int b) { return along[a] / lengths[a] < along[b] / lengths[b]; });
    const double extent = glm::dot(along, glm::dvec3(volume.dims - 1));
    const double intervals = std::ceil(extent / along[nearest] - 1e-3);
    if (!(intervals < longest_axis)) fail("--resample upright needs more than {} samples an axis", longest_axis);
    dims[axis] = static_cast<int>(intervals) + 1;
    world_from_new[axis][axis] = along[nearest];
    world_from_new[3][axis] = volume.centre()[axis] - intervals * along[nearest] / 2;
  }
  return {dims, glm::inverse(volume.world_from_voxel) * world_from_new};
}

// Three whole numbers are counts. One number, or three with a decimal point among them, is a spacing.
// A volume that names no patient space takes that of the volume whose grid it takes.
Regridding wanted_grid(const std::string& text, Volume& volume, Edges edges) {
  if (lowercase(text) == "upright") return upright_grid(volume);
  std::vector<double> numbers;
  const auto words = split_words(text, "xX,");
  for (const std::string_view word : words) {
    if (const auto number = parse_number(word)) numbers.push_back(*number);
  }
  std::error_code ignored;
  if (numbers.size() < words.size() && (text.starts_with("example:") || std::filesystem::exists(text, ignored))) {
    const GridInfo model = open_volume(text)->info;
    require_voxels(model);
    if (volume.space == Space::none) std::tie(volume.space, volume.reference) = std::tie(model.space, model.reference);
    return regrid_like(volume, model);
  }
  const bool positive = std::ranges::all_of(numbers, [](double number) { return number > 0 && std::isfinite(number); });
  if (numbers.size() < words.size() || (numbers.size() != 1 && numbers.size() != 3) || !positive) {
    fail_usage(
        "--resample: {} is not a size such as 128x128x64, a spacing such as 0.5 or 0.5,0.5,1.0, upright or a volume's "
        "file",
        excerpt(text));
  }
  if (numbers.size() == 1) return regrid_to_spacing(volume, edges, glm::dvec3(numbers[0]));
  const glm::dvec3 triple(numbers[0], numbers[1], numbers[2]);
  return text.find_first_of(".-") == text.npos ? regrid_to_dims(volume, edges, triple)
                                               : regrid_to_spacing(volume, edges, triple);
}

// The voxels whose centres lie in it, and at least one.
Region voxels_within(const Crop& crop, glm::ivec3 dims) {
  const glm::ivec3 low = glm::min(glm::ivec3(glm::round(crop.low * glm::dvec3(dims))), dims - 1);
  return {low, glm::max(glm::ivec3(glm::round(crop.high * glm::dvec3(dims))), low + 1)};
}

// Resampling holds a frame, its spline and the result.
void check_resampling_fits(const GridInfo& old, glm::ivec3 dims, Filter filter) {
  const bool copies = filter == Filter::nearest;
  const size_t own = width_of(old.type), computed = copies ? own : std::max(own, sizeof(float));
  const double bytes = static_cast<double>(voxel_count(old.dims) * (own + (copies ? 0 : sizeof(float)))) +
                       static_cast<double>(voxel_count(dims)) * static_cast<double>(computed);
  if (bytes > static_cast<double>(host_memory_bytes())) {
    fail(
        "--resample needs {:.1f} MiB, and --host-memory allows {:.1f}: raise that, add --crop or choose a coarser "
        "--level",
        bytes / 0x1p20, static_cast<double>(host_memory_bytes()) / 0x1p20);
  }
}

void report_conversion(const Arguments& arguments, const GridInfo& volume) {
  const int frames = volume.frames();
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
  io::WriteRequest request{*arguments.text("output"), arguments.has("compress")};
  io::check_request(request);
  const Settings settings = gather_settings(arguments.positionals.at(0), given_settings(arguments));
  const Source input = source_of(settings.layers[0]);

  std::optional<ProgressBar> bar(std::in_place, "Converting");
  const Progress progress = bar->progress();
  const auto file = open_source(input, progress.part(0, 0.01));
  std::shared_ptr<VolumeSource> source = file;
  require_voxels(source->info);
  std::vector<int> frames = about(printable(input.input), [&] { return chosen_frames(source->info, input.options); });
  if (arguments.has("frame")) frames.resize(1);
  request.quantity_is_guessed = source->info.quantity == Quantity::unknown;
  std::vector<std::string> warnings;
  if (frames.size() > 1 && !io::holds_several_frames(request)) {
    warnings.push_back(
        fmt::format("only frame {} of {} is written; --frame picks another", frames[0], source->info.frames()));
    frames.resize(1);
  }

  if (arguments.has("crop")) {
    // A part may not show what the values are.
    if (request.quantity_is_guessed) load_or_stream_frame(file, frames[0], progress.part(0.01, 0.01));
    source = cropped_source(file, voxels_within(applied(settings).scene.crop, file->info.dims));
  }

  const bool resamples = arguments.has("resample");
  const bool streams = !resamples && is_too_large_to_hold(source->info);
  const auto open_frame = [&](int frame, const Progress& part) {
    return streams ? stream_frame(source, frame, part) : load_frame(*source, frame, part.part(0, 0.5));
  };
  const double first_done = 0.01 + (streams ? 0.02 : 0.45) / static_cast<double>(frames.size());
  const Progress first_part = progress.part(0.01, first_done);
  Volume first = open_frame(frames[0], first_part);
  const FieldOptions field = field_options(settings, first, Use::resampling);
  std::optional<Regridding> grid;
  if (resamples) {
    grid = wanted_grid(*arguments.text("resample"), first, field.edges);
    check_resampling_fits(first, grid->dims, field.filter);
  }
  const auto regridded = [&](Volume frame, const Progress& part) {
    frame.periodic |= field.edges == default_edges(true);
    if (grid) frame = resampled(std::move(frame), *grid, field.filter, field.edges, part.part(0.5, 1));
    return frame;
  };
  first = regridded(std::move(first), first_part);
  if (grid && first.statistics.missing > 0) {
    warnings.push_back(fmt::format("{} samples are missing: they lie outside the input, or where it has no data",
                                   first.statistics.missing));
  }
  const auto load = [&](int frame, const Progress& part) { return regridded(open_frame(frame, part), part); };
  const GridInfo written =
      io::write_volume(request, *source, std::move(first), frames, load, progress.part(first_done, 1));
  bar.reset();

  print_warnings_of(file->info);
  for (const std::string& warning : warnings) warn(warning);
  for (const std::string& warning : written.warnings) warn(fmt::format("{}: {}", request.path.string(), warning));
  report_conversion(arguments, written);
}

}  // namespace

Command convert_command() {
  return {"convert", "Write a volume in another format, on its own grid or another", input_positional(),
          with_input_options(
              {output_option("FILE",
                             "Ends in .nrrd, .nii, .mrc, .cube, .xsf or .npy; .gz may follow. A name that ends in "
                             ".ome.zarr gives a folder with a pyramid of levels. Holds all frames unless "
                             "--frame, --channel or --time picks some.",
                             true),
               {"compress", "", "Compresses the samples inside a .nrrd, which other programs read, unlike .nrrd.gz."},
               input_file({"resample", "GRID",
                           "A size (128x128x64), a spacing in world units (0.5 or 0.5,0.5,1.0), upright for a grid "
                           "along x, y and z, or a volume whose grid to take."}),
               {"crop", setting("crop").form, "Keeps only this part, as shares from 0 to 1 of each grid axis."},
               setting_option("filter"),
               setting_option("edge"),
               json_option()}),
          run_convert};
}

}  // namespace splinecast::cli
