#pragma once

#include <cstddef>
#include <glm/vec3.hpp>
#include <optional>
#include <string>

namespace splinecast {

// What a file cannot say, or what the user overrides. Empty members are left to the file.
struct ReadOptions {
  int frame = 0;
  std::string format;
  std::string series;  // DICOM: a number from the listing, a UID or part of a description
  std::optional<glm::dvec3> spacing;
  std::optional<glm::dvec3> origin;
  std::string unit;

  // Raw files.
  std::optional<glm::ivec3> dims;
  std::string type;
  std::string endian;
  std::optional<size_t> offset;

  bool operator==(const ReadOptions&) const = default;
};

}  // namespace splinecast
