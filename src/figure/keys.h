// What the legend says: the meaning of each colour that a picture shows.
#pragma once

#include <functional>

#include "scene/scene.h"

namespace splinecast {

struct Swatch {
  glm::dvec3 colour{0};
  std::string text;
};

// Places along a colour bar are shares, from 0 at its foot to 1 at its head.
struct Tick {
  double place = 0;
  std::string text;
};

// A colour bar, or a list of colours with their names.
struct Key {
  std::string name;
  std::string unit;
  std::vector<Swatch> swatches;

  // Null for a list. Alpha is 0 for values that are not drawn.
  std::function<glm::dvec4(double place)> colour_at;
  // For a bar that is so many ems high. Where two would touch, the earlier is kept.
  std::function<std::vector<Tick>(double ems)> ticks;
};

// In the order of the layers. Empty where the scene asks for no colour bars.
std::vector<Key> keys_of(const Scene& scene, const LayerVolumes& volumes);

}  // namespace splinecast
