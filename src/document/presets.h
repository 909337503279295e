// Looks that are chosen from what a volume is and from its histogram.
#pragma once

#include "document/look.h"

namespace splinecast {

// What "auto" stands for.
std::string_view automatic_preset(const Survey& survey);

// What the filter `auto` stands for in a picture. A mask has no labels to confuse, and looks better smooth.
Filter picture_filter(const Volume& volume);
// A slab of a few slices opens as its middle slice or, if that is empty, as a projection. All else is composited.
Mode default_mode(const Survey& survey);
// `whole`, moved closer where the automatic presets leave the corners of the boxes empty. There is a survey for
// each layer.
Camera opening_camera(const Scene& scene, const std::vector<const Survey*>& surveys, Camera whole, double aspect);

// The look's knots and opacity length, suited to `mode`.
Transfer transfer_of(const Look& look, const Survey& survey, Mode mode);

// The opacity length, in the volume's own unit, at which light that crosses half its box is dimmed to about 40%.
double see_through_length(const Transfer& transfer, const Survey& survey);
// The one at which a typical ray through what is seen has this optical depth.
double length_for_depth(const Transfer& transfer, const Survey& survey, double depth);

// A place, spread, time step and damping that suit the field, with a count of 0.
Particles default_particles(const Survey& survey);

}  // namespace splinecast
