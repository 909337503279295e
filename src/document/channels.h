// Colours and ranges for the channels of a microscope's file, and for red, green and blue.
#pragma once

#include <glm/vec2.hpp>

#include "data/survey.h"

namespace splinecast {

// Whether the volume is one of several channels of light.
bool is_light_channel(const Volume& volume);
// Whether they are the red, green and blue of a picture, and whether this one is its alpha.
bool has_true_colours(const Volume& volume);
bool is_alpha_channel(const Volume& volume);

// The file's, or else one that suits the dye and differs from those of the other channels.
glm::dvec3 channel_colour(const Volume& volume);
// From just above the background to the brightest values that are no outliers.
glm::dvec2 channel_range(const Survey& survey);

}  // namespace splinecast
