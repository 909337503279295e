// What each format that is written provides, and what it is given.
#pragma once

#include <glm/vec3.hpp>

#include "data/volume.h"
#include "io/streams/output_file.h"
#include "io/writers/notes.h"

namespace splinecast::io {

// The order in which a frame's samples are written.
struct SampleOrder {
  glm::ivec3 axes{0, 1, 2};    // the grid's axes, from the fastest in the file to the slowest
  glm::bvec3 reversed{false};  // for each of those
  bool repeats_first = false;  // each axis ends with its first sample again

  bool operator==(const SampleOrder&) const = default;
};

struct Output {
  std::filesystem::path path;
  bool compress = false;
  VolumeSource* source = nullptr;        // of the frames that are streamed
  GridInfo grid;                         // with the file's unit, type, scale and frame axes
  double value_factor = 1;               // from a density's old unit to the file's
  std::optional<Statistics> statistics;  // of all samples in the file, where they are known in advance

  // A format's `header` may set these.
  SampleOrder order;
  std::string frame_opening;  // `{}` stands for the frame's number
  std::string frame_closing;
  std::string ending;
};

enum class TimeAxis { as_given, fastest, slowest };

struct OutputFormat {
  std::string_view extensions;
  bool (*has_type)(ScalarType);
  // Fails where the format cannot hold the grid, and warns of what is lost. Null for OME-Zarr, which is no one file.
  std::string (*header)(Output&);
  // Lengths in units of up to `largest_converted` metres are converted to `unit`.
  std::string_view unit;
  double largest_converted = 0;
  bool text = false;
  bool has_scale = false;
  bool notes_missing = false;          // so integers that stand for no data can stay
  TimeAxis time = TimeAxis::as_given;  // among the frame axes
};

extern const OutputFormat cube_output, mrc_output, nifti_output, npy_output, nrrd_output, xsf_output, zarr_output;

// How far a header's narrow numbers may move a sample.
constexpr double most_misplacement_voxels = 0.01;

// The notes for a format whose own fields say that lengths are in `unit`. Warns where they are not.
Notes notes_beside_unit(Output& output, std::string_view unit);
// Three numbers of a text format, and the line's end.
std::string vector_line(glm::dvec3 vector);

// Sets the output's type and scale: those of `first` if the format has them, or else a type that holds the values.
// Keeps only those of its missing values that are not written as NaN.
void choose_written_type(const OutputFormat& format, const Volume& first, Output& output);
// A frame is written in pieces. Each is needed once, so it is read from the source and not through a cache.
size_t most_piece_bytes();
Block read_piece(const Volume& frame, const Region& region, const Output& output, const Progress& progress);
// These fail where labels would change, or values pass the range of the output's type. `piece` is a part of `frame`.
Block as_written(const Volume& frame, Block piece, const Output& output);
void write_samples(const OutputFormat& format, const Volume& frame, const Output& output, OutputFile& file,
                   const Progress& progress);

}  // namespace splinecast::io
