// Changes to the Workspace that touch several things, or that more than one control makes.
#pragma once

#include "ui/model/workspace.h"

namespace splinecast::ui {

void switch_backend(Workspace& work, gpu::Api api);
void alternate_backends(Workspace& work, bool on);
// The preset last chosen, for the scene's mode, and thin enough for a blended overlay to show.
Transfer fitted_preset(const Workspace& work);
void choose_preset(Workspace& work, std::string_view preset);
// An untouched preset follows the mode.
void choose_mode(Workspace& work, Mode mode);
// Changes the main volume's look so that the overlay shows.
void choose_overlay_mode(Workspace& work, OverlayMode mode);
void remove_overlay(Workspace& work);
void choose_comparison(Workspace& work, Comparison::View view);

// Of the camera and the slices.
void reset_view(Workspace& work);
// From the side that `axis` of RAS, or of the world, points to; from the other if the camera is there already.
void look_along(Workspace& work, int axis);
void toggle_projection(Workspace& work);

// Zoomed slices follow it, where it would leave them.
void move_crosshair(Workspace& work, glm::dvec3 point);
// `still` keeps its place in each slice.
void zoom_slices(Workspace& work, double factor, glm::dvec3 still);
void pan_slices(Workspace& work, glm::dvec3 shift);

inline bool is_cut(const Scene& scene) { return scene.crop != Crop() || !scene.clips.empty(); }
// A headlight lights a cut face by the noise in the field; `studio` lights it as the plane it is.
inline bool has_speckled_cut(const Scene& scene) {
  return is_cut(scene) && scene.shading == Shading::headlight && scene.mode == Mode::composite;
}
// For the first cut: turns `studio` on, where the device is fast enough.
void light_cut_faces(Workspace& work);
void add_clip_plane(Workspace& work);
void release_particles(Workspace& work);

// Where a pixel of `pane` meets the plane through `point` that faces the camera.
glm::dvec3 on_facing_plane(const Pane& pane, glm::dvec2 pixel, glm::dvec3 point);
void use_point(Workspace& work, action::Pick::For purpose, glm::dvec3 point);
// `seen` is what the 3D view shows at the pick's pixel, if anything.
void use_pick(Workspace& work, const action::Pick& pick, std::optional<glm::dvec3> seen);

}  // namespace splinecast::ui
