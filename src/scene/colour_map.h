#pragma once

#include <glm/vec3.hpp>

#include "base/names.h"

namespace splinecast {

// Sequential maps, whose lightness rises evenly, then diverging ones, which are neutral in the middle.
Names colour_map_names();
// sRGB at `t` from 0 to 1.
glm::dvec3 colour_at(std::string_view map, double t);
// Colours that differ clearly from those of neighbouring labels.
glm::dvec3 label_colour(long long label);

}  // namespace splinecast
