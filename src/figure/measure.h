// The field at a point and along a line, from the CPU sampler; and the scene's rulers and angles.
#pragma once

#include <cmath>
#include <string>
#include <vector>

#include "data/volume.h"
#include "scene/scene.h"

namespace splinecast {

// NaN outside the box, and where the data are missing.
struct Reading {
  glm::dvec3 position{0};
  double value = NAN;
  glm::dvec3 gradient{NAN};    // per world unit
  std::optional<Exact> label;  // where `nearest` reads a whole number
};

Reading read_field(const Volume& volume, Filter filter, Edges edges, glm::dvec3 position);

// What one layer holds at a point.
struct LayerReading {
  size_t layer = 0;
  Reading reading;   // its position and gradient are in that layer's own world
  std::string text;  // "12.5 HU", or "17 Left-Hippocampus"; empty where there is no value
};

// Of each layer with voxels that is visible or colours a visible one, in order. `position` is in the scene's world.
std::vector<LayerReading> read_layers(const Scene& scene, const LayerVolumes& volumes, glm::dvec3 position);

struct Profile {
  Filter filter = Filter::cubic;
  std::vector<Reading> readings;  // evenly from one end to the other

  double distance(size_t i) const;
  // Minus the derivative along the line.
  double force(size_t i) const;
};

Profile read_profile(const Volume& volume, Filter filter, Edges edges, const Segment& line);
// The first layer along the scene's line: `linear`, then its own filter or `cubic`. Empty where there is no line of any
// length.
std::vector<Profile> read_profiles(const Scene& scene, const Volume& volume);
// The profiles are of one line.
std::string profiles_as_csv(const std::vector<Profile>& profiles);

// A ruler's length, or an angle in degrees. NaN for an angle with an arm of no length.
double size_of(const Measurement& measurement);
// As "12.5 mm" or "90.0°". `first` is the first layer's grid.
std::string size_in_words(const Measurement& measurement, const GridInfo& first);
std::string measurements_as_csv(const Scene& scene, const GridInfo& first);

}  // namespace splinecast
