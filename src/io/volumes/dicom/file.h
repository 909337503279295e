// One DICOM file: what its header says, and its pixels.
#pragma once

#include <array>
#include <filesystem>
#include <glm/geometric.hpp>
#include <glm/mat2x3.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/progress.h"
#include "io/streams/binary.h"

namespace splinecast::io {

// One picture of a file: the only one, a frame of several, or a tile of a Siemens mosaic.
struct DicomImage {
  int frame = 0;
  glm::ivec2 corner{0};                // of the tile, in pixels
  std::optional<glm::dvec3> position;  // of the first pixel's centre: LPS, mm
  glm::dmat2x3 steps{1};               // to the next column and to the next row
  double slope = 1;
  double intercept = 0;
  std::array<double, 4> order{};  // among images at one position: echo, time, acquisition and instance

  glm::dvec3 normal() const { return glm::normalize(glm::cross(steps[0], steps[1])); }
  double finest_step() const { return std::min(glm::length(steps[0]), glm::length(steps[1])); }
};

struct DicomHeader {
  std::filesystem::path path;
  std::string damage;  // why the file cannot be used; the rest then holds what could be read

  std::string series_uid;
  std::string series_number;
  std::string instance_uid;
  std::string description;
  std::string modality;
  std::string value_unit;
  std::vector<std::string> warnings;

  glm::ivec2 size{0};  // of each image
  int channels = 1;
  ScalarType type = ScalarType::uint16;
  double slice_step = 0;           // as the header states it; 0 where it does not
  std::vector<DicomImage> images;  // none where the file is no picture
};

bool has_dicom_signature(std::string_view head);
// For a bare data set, which has no signature.
bool begins_as_dicom(std::string_view head);

// Does not read the pixels. It fails only by setting `damage`.
DicomHeader read_dicom_header(const std::filesystem::path& path);

struct DicomTarget {
  const DicomImage* image;
  float* samples;
};
// Decodes one channel of some of the file's images, which must be in the order of their frames.
void read_dicom_pixels(const DicomHeader& header, std::span<const DicomTarget> targets, int channel,
                       const Progress& progress);

}  // namespace splinecast::io
