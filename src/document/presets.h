// Looks that are chosen from what a volume is and from its histogram.
#pragma once

#include "data/survey.h"
#include "scene/transfer.h"

namespace splinecast {

// What "auto" stands for.
std::string_view automatic_preset(const Survey& survey);

// What the filter `auto` stands for in a picture. A mask has no labels to confuse, and looks better smooth.
Filter picture_filter(const Volume& volume);
// A slab of a few slices opens as its middle slice or, if that is empty, as a projection. All else is composited.
Mode default_mode(const Survey& survey);
// default_camera, moved closer where the automatic preset leaves the corners of the box empty.
Camera opening_camera(const Survey& survey, double aspect, glm::ivec3 repeat = glm::ivec3(1));

// Knots and opacity length, suited to the volume and to `mode`.
Transfer preset_transfer(std::string_view preset, const Survey& survey, Mode mode);
// Sets the transfer function for the scene's mode, the iso-levels, and `nearest` for labels (or the usual filter after
// them).
void apply_preset(Scene& scene, std::string_view preset, const Survey& survey);
std::vector<double> default_iso_levels(const Survey& survey);

// How `overlay` is best shown on `main`, with no source. For OverlayMode::colour the scene's mode should be `iso`.
Overlay default_overlay(const Survey& main, const Survey& overlay);
// The overlay's transfer function for a mode that the user has picked, on surfaces at the levels `iso`.
Transfer overlay_transfer(const Survey& main, const Survey& overlay, OverlayMode mode, const std::vector<double>& iso);

// With a longer opacity length, if it needs one for an overlay inside the volume to show.
Transfer see_through(Transfer transfer, const Survey& survey);

// A place, spread, time step and damping that suit the field, with a count of 0.
Particles default_particles(const Survey& survey);

}  // namespace splinecast
