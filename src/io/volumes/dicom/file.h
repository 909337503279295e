// What the header of one DICOM file says.
#pragma once

#include <algorithm>
#include <array>
#include <filesystem>
#include <glm/geometric.hpp>
#include <glm/mat2x3.hpp>
#include <glm/vec2.hpp>
#include <optional>
#include <string>
#include <vector>

#include "data/grid_info.h"

namespace splinecast::io {

// What tells apart the images that lie at one position. Each number is 0 where the header has none.
struct DicomKeys {
  static constexpr size_t most_dimensions = 8;

  std::array<double, most_dimensions> dimensions{};  // indices along those that the file declares, but time and space
  std::array<double, 6> contrast{};   // the part, such as phase; the echo's number and time; TI, flip angle, kV
  std::array<double, 4> diffusion{};  // the b-value and the gradient's direction

  std::array<double, most_dimensions + 1> times{};  // indices along declared times; the last is the temporal position
  double acquisition = 0;
  double clock = 0;  // in seconds
  double delay = 0;  // in seconds, after a trigger or the start
  double instance = 0;

  auto component() const { return std::tie(dimensions, contrast); }
  auto moment() const { return std::tie(times, acquisition, clock, delay, instance); }
  // Such as "phase TE=10ms". It leaves out what is 0.
  std::string name() const;
};

// One picture of a file: the only one, a frame of several, or a tile of a mosaic.
struct DicomImage {
  int frame = 0;
  glm::ivec2 corner{0};                // of the tile, in pixels
  std::optional<glm::dvec3> position;  // of the first pixel's centre, in mm
  glm::dmat2x3 steps{1};               // to the next column and to the next row
  double location = 0;                 // SliceLocation, in mm
  Scale scale;
  int segment = 0;  // that it is the mask of
  DicomKeys keys;

  glm::dvec3 normal() const { return glm::normalize(glm::cross(steps[0], steps[1])); }
  double finest_step() const { return std::min(glm::length(steps[0]), glm::length(steps[1])); }
};

enum class Segmentation {
  none,
  label_map,  // pixels hold labels
  masks,      // each image is the mask of a segment
  layers,     // the same, but the segments overlap or are fractions
};

struct DicomHeader {
  std::filesystem::path path;
  std::string damage;  // why the file cannot be used; the rest then holds what could be read
  std::vector<std::string> warnings;

  std::string series_uid;
  std::string series_number;
  std::string instance_uid;
  std::string patient;
  std::string date;
  std::string description;
  std::string modality;
  bool auxiliary = false;  // a localizer, or a capture of a screen

  glm::ivec2 size{0};  // of each image
  int channels = 1;
  std::vector<std::string> channel_names;
  ScalarType type = ScalarType::uint16;
  std::string value_unit;
  std::optional<Interval> padding;  // of stored numbers
  std::vector<uint16_t> table;      // the modality look-up table
  double table_start = 0;           // the stored number of its first entry
  bool inverted = false;
  std::optional<WindowLevel> window;
  Segmentation segmentation = Segmentation::none;
  std::vector<std::pair<int, std::string>> segment_names;

  bool in_patient_space = false;   // or else any positions are only relative to each other
  double slice_step = 0;           // as the header states it; 0 where it does not
  double time_step = 0;            // the same, in seconds
  std::vector<DicomImage> images;  // none where the file is no picture

  std::string name() const;  // for messages
  bool has_several_frames() const { return !images.empty() && images.back().frame > 0; }
};

bool has_dicom_signature(std::string_view head);
// For a bare data set, which has no signature.
bool begins_as_dicom(std::string_view head);

// Does not read the pixels. It fails only by setting `damage`.
DicomHeader read_dicom_header(const std::filesystem::path& path);

}  // namespace splinecast::io
