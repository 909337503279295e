#pragma once

#include "base/names.h"
#include "scene/layer.h"

namespace splinecast {

Names colour_map_names();
// Warm for positive values and cool for negative ones, with a jump at zero.
constexpr std::string_view signed_colour_map = "warm-cool";
// Whether it is neutral in the middle.
bool is_diverging(std::string_view map);

// sRGB at `t` from 0 to 1.
glm::dvec3 colour_at(std::string_view map, double t);
// Opaque, sorted knots for a map that starts at `from` and ends at `to`.
std::vector<Knot> colour_ramp(std::string_view map, double from, double to);

// Colours that differ clearly from those of neighbouring labels.
glm::dvec3 label_colour(long long label);

}  // namespace splinecast
