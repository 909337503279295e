// The type that samples are written in, and their way into the file.
#include <fmt/format.h>

#include <cfloat>
#include <cmath>
#include <glm/glm.hpp>

#include "base/error.h"
#include "base/text.h"
#include "io/writers/output_format.h"
#include "platform/host_memory.h"

namespace splinecast::io {
namespace {

constexpr size_t bytes_per_write = 1 << 20;
// Every whole number below these is exact.
constexpr double exact_in_float = 0x1p24;
constexpr double exact_in_double = 0x1p53;

Interval limits_of(ScalarType type, Scale scale = {}) {
  const double count = std::exp2(8.0 * static_cast<double>(width_of(type)));
  Interval stored{-INFINITY, INFINITY};
  if (is_integer(type)) stored = name(type)[0] == 'u' ? Interval{0, count - 1} : Interval{-count / 2, count / 2 - 1};
  if (type == ScalarType::float16) stored = {-65504, 65504};
  const double a = stored.low * scale.slope + scale.intercept;
  const double b = stored.high * scale.slope + scale.intercept;
  return {std::min(a, b), std::max(a, b)};
}

// With the values that stand for no data.
Interval range_of(const Block& voxels) {
  Interval range{INFINITY, -INFINITY};
  std::vector<double> row(voxels.dims.x);
  for (size_t first = 0; first < voxels.size(); first += row.size()) {
    voxels.values(first, row);
    const auto [low, high] = std::ranges::minmax(row);
    range = {std::min(range.low, low), std::max(range.high, high)};
  }
  return range;
}

// Values that have not been read yet may be anything.
bool is_all_seen(const Volume& first, const Output& output) {
  return output.grid.frames() == 1 && !first.is_streamed();
}

// The narrowest type that holds the values exactly, for a frame whose own type or scale cannot be written.
ScalarType exact_type(const OutputFormat& format, const Volume& first, const Output& output, bool needs_nan) {
  using enum ScalarType;
  const Scale scale = first.scale;
  if (!is_integer(first.type)) return first.type != float64 && scale == Scale{} ? float32 : float64;
  if (std::round(scale.slope) != scale.slope || std::round(scale.intercept) != scale.intercept ||
      output.value_factor != 1)
    return float64;
  const Interval range = is_all_seen(first, output) ? range_of(first.voxels) : limits_of(first.type, scale);
  for (const ScalarType type : {first.type == uint16 || first.type == uint8 ? uint16 : int16, int16, uint16, int32}) {
    const Interval limits = limits_of(type);
    if (!needs_nan && format.has_type(type) && range.low >= limits.low && range.high <= limits.high) return type;
  }
  return std::max(-range.low, range.high) <= exact_in_float ? float32 : float64;
}

void check_values_fit(const Volume& frame, const Statistics& piece, const Output& output) {
  const double largest =
      std::max({-frame.statistics.min, frame.statistics.max, -piece.min, piece.max}) * output.value_factor;
  const bool narrowed = output.grid.type == ScalarType::float32 && frame.type != ScalarType::float32;
  const bool inexact = narrowed ? largest > exact_in_float : is_integer(frame.type) && largest >= exact_in_double;
  if (inexact && frame.quantity == Quantity::labels) {
    fail("{}: labels as large as {:.6g} would be rounded; write .nrrd or .nii", printable(output.path.string()),
         largest);
  }
  if (narrowed && (largest > FLT_MAX || (largest > 0 && largest < FLT_MIN))) {
    fail("{}: the format's 32-bit floats cannot hold values of size {:.6g}; write .nrrd or .nii",
         printable(output.path.string()), largest);
  }
}

template <typename T>
void append_as(std::span<const double> row, std::string& bytes) {
  const std::vector<T> numbers(row.begin(), row.end());
  bytes.append(reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(T));
}

// Other types are only ever copied.
void append_binary(std::span<const double> row, ScalarType type, std::string& bytes) {
  using enum ScalarType;
  const auto append = type == int8      ? append_as<int8_t>
                      : type == uint16  ? append_as<uint16_t>
                      : type == int16   ? append_as<int16_t>
                      : type == int32   ? append_as<int32_t>
                      : type == float32 ? append_as<float>
                                        : append_as<double>;
  append(row, bytes);
}

// With the fewest digits that give the number back. A whole number gets all of its own, since it may be a label.
void append_text(std::span<const double> row, ScalarType type, std::string& text) {
  for (size_t i = 0; i < row.size(); ++i) {
    if (type == ScalarType::float32 && std::round(row[i]) != row[i]) {
      fmt::format_to(std::back_inserter(text), " {:12}", static_cast<float>(row[i]));
    } else {
      fmt::format_to(std::back_inserter(text), " {:12}", row[i]);
    }
    if (i % 6 == 5 || i + 1 == row.size()) text += '\n';
  }
}

// The file's row at `y` and `z`, in the file's order of axes and as the numbers that it stores.
void gather_row(const VoxelView& piece, const Output& output, int y, int z, std::span<double> row) {
  const SampleOrder& order = output.order;
  const auto read = [&](glm::ivec3 voxel, std::span<double> values) {
    is_integer(output.grid.type) ? piece.read_unmasked(voxel, values) : piece.read(voxel, values);
  };
  glm::ivec3 voxel(0);
  for (int i = 1; i < 3; ++i) {
    const int count = piece.dims[order.axes[i]];
    const int place = (i == 1 ? y : z) % count;
    voxel[order.axes[i]] = order.reversed[i] ? count - 1 - place : place;
  }
  const std::span<double> period = row.first(piece.dims[order.axes.x]);
  if (order.axes.x == 0) {
    read(voxel, period);
  } else {
    for (int& x = voxel[order.axes.x]; x < std::ssize(period); ++x) read(voxel, period.subspan(x, 1));
  }
  if (order.reversed.x) std::ranges::reverse(period);
  if (order.repeats_first) row.back() = row.front();
  const Scale scale = output.grid.scale;
  for (double& value : row) value = (value * output.value_factor - scale.intercept) / scale.slope;
}

// Whether the stored bytes are those to write. If they are not, fails where the output cannot hold the values.
bool stays_as_stored(const OutputFormat& format, const Volume& frame, const Block& piece, const Output& output) {
  const GridInfo& grid = output.grid;
  const bool alike = !format.text && grid.type == frame.type && grid.scale == frame.scale && output.value_factor == 1 &&
                     output.order == SampleOrder{};
  if (alike && is_integer(grid.type)) return true;
  const Statistics statistics = frame.is_streamed() ? measure(view_of(piece, frame.missing)) : frame.statistics;
  if (alike && statistics.missing == statistics.non_finite) return true;
  check_values_fit(frame, statistics, output);
  return false;
}

// `piece` holds whole planes of the file.
void write_planes(const OutputFormat& format, const Volume& frame, const Block& piece, const Output& output,
                  OutputFile& file, const Progress& progress) {
  if (stays_as_stored(format, frame, piece, output)) {
    const std::string_view bytes(piece.bytes.data(), piece.bytes.size());
    for (size_t first = 0; first < bytes.size(); first += bytes_per_write) {
      progress(static_cast<double>(first) / static_cast<double>(bytes.size()));
      file.write(bytes.substr(first, bytes_per_write));
    }
    return;
  }
  const VoxelView view = view_of(piece, frame.missing);
  const glm::ivec3 axes = output.order.axes;
  const int repeats = output.order.repeats_first ? 1 : 0;
  std::vector<double> row(piece.dims[axes.x] + repeats);
  std::string bytes;
  for (int z = 0; z < piece.dims[axes.z]; ++z) {
    progress(static_cast<double>(z) / piece.dims[axes.z]);
    for (int y = 0; y < piece.dims[axes.y] + repeats; ++y) {
      gather_row(view, output, y, z, row);
      (format.text ? append_text : append_binary)(row, output.grid.type, bytes);
      if (bytes.size() >= bytes_per_write) file.write(std::exchange(bytes, {}));
    }
  }
  file.write(bytes);
}

// How many of the file's planes are read at once.
int slab_thickness(const Volume& frame, const Output& output) {
  const int axis = output.order.axes.z;
  const size_t plane = voxel_count(frame.dims) / frame.dims[axis] * width_of(frame.type);
  if (frame.is_streamed() && plane > most_piece_bytes()) {
    fail(
        "{}: a plane of {} MB is too large for the memory; raise --host-memory, add --crop or --level, or write "
        ".ome.zarr",
        printable(output.path.string()), 1 + plane / 1'000'000);
  }
  // Whole chunks of the input, where they fit, so that each is decoded once.
  constexpr size_t ample_bytes = 64 << 20;
  const size_t chunk = frame.is_streamed() ? std::max(frame.chunk[axis], 1) : 1;
  // Planes that lie across the input's rows are gathered from all over it, so as few times as possible.
  const size_t wanted = frame.is_streamed() && axis != 2 ? frame.dims[axis] : chunk * (1 + ample_bytes / plane / chunk);
  return static_cast<int>(std::clamp<size_t>(most_piece_bytes() / plane, 1, wanted));
}

}  // namespace

void choose_written_type(const OutputFormat& format, const Volume& first, Output& output) {
  GridInfo& grid = output.grid;
  const Interval limits = limits_of(first.type, first.scale);
  std::erase_if(grid.missing, [&](Interval each) { return each.high < limits.low || each.low > limits.high; });
  if (is_all_seen(first, output) && first.statistics.missing == first.statistics.non_finite) grid.missing.clear();
  const bool needs_nan = !grid.missing.empty() && !(format.notes_missing && is_integer(first.type));

  // A header's scale is two floats, which would spoil doubles.
  if (!format.has_scale || first.type == ScalarType::float64 || first.type == ScalarType::float16) grid.scale = {};
  const bool stays = format.has_type(first.type) && grid.scale == first.scale && output.value_factor == 1 &&
                     (!needs_nan || first.type >= ScalarType::float32);
  if (!stays) grid.type = exact_type(format, first, output, needs_nan);
  if (!format.has_type(grid.type)) {
    grid.type = ScalarType::float32;
    if (first.quantity != Quantity::labels) grid.warnings.emplace_back("the values are rounded to 32-bit floats");
  }
  if (!is_integer(grid.type)) grid.missing.clear();
}

size_t most_piece_bytes() { return host_memory_bytes() / 3; }

Block read_piece(const Volume& frame, const Region& region, const Output& output, const Progress& progress) {
  return frame.is_streamed() ? output.source->read_level(0, frame.frame, region, progress)
                             : frame.voxels.cropped(region);
}

Block as_written(const Volume& frame, Block piece, const Output& output) {
  if (stays_as_stored(zarr_output, frame, piece, output)) return piece;
  const VoxelView view = view_of(piece, frame.missing);
  Block written(piece.dims, output.grid.type);
  std::vector<double> row(piece.dims.x);
  std::string bytes;
  for (size_t i = 0; i < view.rows(); ++i, bytes.clear()) {
    gather_row(view, output, view.start_of(i).y, view.start_of(i).z, row);
    append_binary(row, written.type, bytes);
    std::ranges::copy(bytes, written.at(i * row.size()));
  }
  return written;
}

void write_samples(const OutputFormat& format, const Volume& frame, const Output& output, OutputFile& file,
                   const Progress& progress) {
  const int axis = output.order.axes.z;
  const int count = frame.dims[axis];
  const auto write_slab = [&](int first, int end, const Progress& part) {
    Region slab{.high = frame.dims};
    slab.low[axis] = output.order.reversed.z ? count - end : first;
    slab.high[axis] = slab.low[axis] + end - first;
    write_planes(format, frame, read_piece(frame, slab, output, part.part(0, 0.5)), output, file, part.part(0.5, 1));
  };
  const int thickness = slab_thickness(frame, output);
  for (int first = 0; first < count; first += thickness) {
    const int end = std::min(first + thickness, count);
    write_slab(first, end, progress.part(1.0 * first / count, 1.0 * end / count));
  }
  if (output.order.repeats_first) write_slab(0, 1, progress.part(1, 1));
}

}  // namespace splinecast::io
