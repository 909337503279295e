#pragma once

#include <cstddef>
#include <glm/vec3.hpp>
#include <optional>
#include <string>

#include "data/grid_info.h"

namespace splinecast {

// What a file cannot say, or what the user overrides. Empty members are left to the file.
struct ReadOptions {
  int frame = 0;        // the flat index over channels and times
  std::string channel;  // a number or a name
  std::optional<int> time;
  std::optional<int> level;  // 0 is the finest; empty to follow the view in pictures, and for the finest elsewhere
  std::string format;
  std::string series;  // DICOM: a number from the listing, a UID or part of a description
  std::optional<glm::dvec3> spacing;
  std::optional<glm::dvec3> origin;
  std::string unit;
  std::optional<Quantity> quantity;
  std::string missing;  // `none`, or the value that stands for no data

  // Raw files.
  std::optional<glm::ivec3> dims;
  std::string type;
  std::string endian;
  std::optional<size_t> offset;

  bool operator==(const ReadOptions&) const = default;
};

}  // namespace splinecast
