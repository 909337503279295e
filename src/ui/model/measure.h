// The field at a point and along a line, from the CPU sampler.
#pragma once

#include <string>
#include <vector>

#include "field/options.h"
#include "field/volume.h"

namespace splinecast::ui {

// NaN outside the box.
struct Reading {
  glm::dvec3 position{0};
  double value = 0;
  glm::dvec3 gradient{0};  // per world unit
};

Reading read_field(const Volume& volume, Filter filter, Edges edges, glm::dvec3 position);

struct Profile {
  Filter filter = Filter::cubic;
  std::vector<Reading> readings;  // evenly from one end to the other

  double distance(size_t i) const;
  // Minus the derivative along the line.
  double force(size_t i) const;
};

Profile read_profile(const Volume& volume, Filter filter, Edges edges, glm::dvec3 from, glm::dvec3 to);
// The profiles are of one line.
std::string profiles_as_csv(const std::vector<Profile>& profiles);

}  // namespace splinecast::ui
