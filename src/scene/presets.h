// Looks that are chosen from what a volume is and from its histogram.
#pragma once

#include "field/volume.h"
#include "scene/scene.h"

namespace splinecast {

// "auto" first.
Names preset_names();
// What "auto" stands for.
std::string_view automatic_preset(const Volume& volume);

// For a slab of a few slices, `slice` or, where the middle one is bare, `mip`. Else `composite`.
Mode default_mode(const Volume& volume);
// default_camera, moved closer where the automatic preset leaves the corners of the box empty.
Camera opening_camera(const Volume& volume, double aspect, glm::ivec3 repeat = glm::ivec3(1));

// Knots and opacity length, suited to the volume and to `mode`.
Transfer preset_transfer(std::string_view preset, const Volume& volume, Mode mode);
// Sets the transfer function for the scene's mode, the iso-levels, and `nearest` for labels (or `cubic` after them).
void apply_preset(Scene& scene, std::string_view preset, const Volume& volume);
std::vector<double> default_iso_levels(const Volume& volume);

// How `overlay` is best shown on `volume`, with no source. For OverlayMode::colour the scene's mode should be `iso`.
Overlay default_overlay(const Volume& volume, const Volume& overlay);
// The overlay's transfer function for a mode that the user has picked, on surfaces at the levels `iso`.
Transfer overlay_transfer(const Volume& volume, const Volume& overlay, OverlayMode mode,
                          const std::vector<double>& iso);

// With a longer opacity length, if it needs one for an overlay inside `volume` to show.
Transfer see_through(Transfer transfer, const Volume& volume);

// A place, spread, time step and damping that suit the field, with a count of 0.
Particles default_particles(const Volume& volume);

}  // namespace splinecast
