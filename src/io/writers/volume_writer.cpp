#include "io/writers/volume_writer.h"

#include <algorithm>
#include <cmath>
#include <glm/glm.hpp>

#include "base/text.h"
#include "base/words.h"
#include "io/volumes/paths.h"
#include "io/writers/output_format.h"
#include "io/writers/zarr.h"

namespace splinecast::io {
namespace {

bool ends_in(const std::filesystem::path& path, std::string_view extension) {
  return lowercase(path.extension().string()) == extension;
}

const OutputFormat& format_to_write(const std::filesystem::path& path) {
  if (ends_in(path, ".zarr")) return zarr_output;
  for (const auto* format : {&nrrd_output, &nifti_output, &mrc_output, &cube_output, &xsf_output, &npy_output}) {
    if (has_extension(path, format->extensions) && !ends_in(path, ".bz2")) return *format;
  }
  fail_usage("{}: the name must end in .nrrd, .nii, .mrc, .cube, .xsf or .npy, which .gz may follow, or in .ome.zarr",
             printable(path.string()));
}

// Leaves in `axes` those along which `frames` vary, in the file's order, and returns the frames in that order.
std::vector<int> arrange_frames(std::vector<FrameAxis>& axes, std::span<const int> frames, TimeAxis time) {
  std::vector<std::pair<FrameAxis, int>> varying;  // with the step in a frame's number
  int stride = 1;
  for (const FrameAxis& axis : axes) {
    const auto place = [&](int frame) { return frame / stride % axis.count; };
    if (place(frames.front()) != place(frames.back())) varying.emplace_back(axis, stride);
    stride *= axis.count;
  }
  if (time != TimeAxis::as_given) {
    std::stable_partition(varying.begin(), varying.end(), [&](const auto& each) {
      return (each.first.kind == FrameAxis::Kind::time) == (time == TimeAxis::fastest);
    });
  }

  axes.clear();
  std::vector<int> ordered = {frames.front()};
  for (const auto& [axis, step] : varying) {
    axes.push_back(axis);
    const size_t within = ordered.size();
    for (size_t i = within; i < within * axis.count; ++i) ordered.push_back(ordered[i - within] + step);
  }
  return ordered;
}

// An electron density goes with the lengths, so that its integral stays the number of electrons.
void convert_unit(Output& output, std::string_view unit, bool quantity_is_guessed) {
  GridInfo& grid = output.grid;
  const auto ratio = [&](std::string_view old) { return metres_per(old).value_or(NAN) / metres_per(unit).value_or(1); };
  const double factor = ratio(grid.unit);
  if (factor != 1 && grid.quantity == Quantity::electron_density && grid.value_unit.empty()) {
    const std::string assumed = fmt::format("e/{}^3", grid.unit);
    if (quantity_is_guessed) {
      grid.quantity = Quantity::unknown;
      grid.warnings.push_back(fmt::format(
          "the values name no unit, and are kept; if they are in {}, --quantity electron-density converts them",
          assumed));
    } else {
      grid.value_unit = assumed;
      grid.warnings.push_back(fmt::format(
          "the density names no unit, and is converted from {}; --quantity unknown keeps the values", assumed));
    }
  }
  if (grid.value_unit.starts_with("e/") && grid.value_unit.ends_with("^3")) {
    const double edge = ratio(grid.value_unit.substr(2, grid.value_unit.size() - 4));
    if (!std::isnan(edge)) {
      output.value_factor = 1 / (edge * edge * edge);
      grid.value_unit = fmt::format("e/{}^3", unit);
    }
  }
  grid.unit = unit;
  grid.world_from_voxel = glm::dmat4(glm::dmat3(factor)) * grid.world_from_voxel;
  for (Atom& atom : grid.atoms) atom.position *= factor;
  if (grid.cell) grid.cell = Cell{grid.cell->origin * factor, grid.cell->edges * factor};
}

}  // namespace

Notes notes_beside_unit(Output& output, std::string_view unit) {
  Notes notes = notes_of(output.grid);
  if (output.grid.unit == unit || !metres_per(output.grid.unit)) {
    notes.erase("unit");
  } else {
    output.grid.warnings.push_back(
        fmt::format("the lengths stay in {}, which other programs will take for {}", output.grid.unit, unit));
  }
  return notes;
}

std::string vector_line(glm::dvec3 vector) {
  return fmt::format(" {:#17.12g} {:#17.12g} {:#17.12g}\n", vector.x + 0.0, vector.y + 0.0, vector.z + 0.0);
}

void check_request(const WriteRequest& request) {
  if (&format_to_write(request.path) == &zarr_output) return check_replaceable(request.path);
  if (&format_to_write(request.path) != &nrrd_output && request.compress && !ends_in(request.path, ".gz"))
    fail_usage("--compress: this format is compressed whole, so name it {}.gz", printable(request.path.string()));
}

bool holds_several_frames(const WriteRequest& request) { return &format_to_write(request.path) != &cube_output; }

GridInfo write_volume(const WriteRequest& request, VolumeSource& source, Volume first, std::span<const int> frames,
                      const std::function<Volume(int, const Progress&)>& load, const Progress& progress) {
  const OutputFormat& format = format_to_write(request.path);
  const std::string subject = printable(request.path.string());
  Output output{.path = request.path,
                .compress = request.compress && !ends_in(request.path, ".gz"),
                .source = &source,
                .grid = first};
  GridInfo& grid = output.grid;
  grid.warnings.clear();
  const std::vector<int> ordered = arrange_frames(grid.axes, frames, format.time);
  if (metres_per(grid.unit).value_or(INFINITY) <= format.largest_converted)
    convert_unit(output, format.unit, request.quantity_is_guessed);
  if (ordered.size() == 1 && !first.is_streamed() && first.statistics.missing == 0)
    output.statistics = first.statistics;
  choose_written_type(format, first, output);
  const double load_share = first.is_streamed() ? 0.05 : 0.5;
  const auto for_each_frame = [&](const auto& write) {
    const double share = 1 / static_cast<double>(ordered.size());
    for (int i = 0; i < std::ssize(ordered); ++i) {
      const Progress part = progress.part(i * share, (i + 1) * share);
      const double loading = i == 0 ? 0 : load_share;
      write(i, i == 0 ? std::exchange(first, {}) : load(ordered[i], part.part(0, loading)), part.part(loading, 1));
    }
    progress(1);
  };
  if (&format == &zarr_output) {
    ZarrWriter store(output);
    for_each_frame(std::bind_front(&ZarrWriter::write_frame, &store));
    store.commit();
    return grid;
  }

  const std::string header = about(subject, [&] { return format.header(output); });
  OutputFile file(request.path);
  file.write(header);
  if (output.compress) file.compress_from_here();
  for_each_frame([&](int i, const Volume& frame, const Progress& part) {
    file.write(fmt::format(fmt::runtime(output.frame_opening), i));
    write_samples(format, frame, output, file, part);
    file.write(output.frame_closing);
  });
  file.write(output.ending);
  file.commit();
  return grid;
}

}  // namespace splinecast::io
