// Changes to the scene that the mouse and the keys make, or that more than one control makes.
#pragma once

#include "ui/model/actions.h"
#include "ui/model/playback.h"
#include "ui/model/view_state.h"

namespace splinecast::ui {

// Of the camera and the slices.
void reset_view(Document& document, double aspect);
// From the side that `axis` of RAS, or of the world, points to; from the other if the camera is there already.
void look_along(Camera& camera, Space space, int axis);
void toggle_projection(Camera& camera);

// Zoomed slices follow it, where it would leave them.
void move_crosshair(Scene& scene, const std::vector<Pane>& panes, glm::dvec3 point);
// `still` keeps its place in each slice.
void zoom_slices(Scene& scene, const GridInfo& grid, double factor, glm::dvec3 still);
void pan_slices(Scene& scene, const GridInfo& grid, glm::dvec3 shift);

// The layer whose window the controls set: the chosen one, unless it holds labels or atoms alone.
size_t windowed_layer(const Document& document, size_t chosen);
// The one that its slices are drawn with, whether it has its own or not.
WindowLevel window_in_use(const Layer& layer);

// Along the Timeline, and round at its ends.
void step_frame(Document& document, int by);
void add_keyframe(Document& document, Playback& playback);
void show_movie_at(Document& document, Playback& playback, double share);

// Whether the layer's values colour any surfaces.
bool paints_surfaces(const Scene& scene, size_t layer);
// Whether forces and particles mean something for the first layer, or the scene has particles already.
bool offers_forces(const Document& document);
void release_particles(Particles& particles, Playback& playback);

// Where a pixel of `pane` meets the plane through `point` that faces the camera.
glm::dvec3 on_facing_plane(const Pane& pane, glm::dvec2 pixel, glm::dvec3 point);
void use_point(Scene& scene, ViewState& view, Playback& playback, action::Pick::For purpose, glm::dvec3 point);
// `seen` is what the 3D view shows at the pick's pixel, if anything.
void use_pick(Scene& scene, ViewState& view, Playback& playback, const action::Pick& pick,
              std::optional<glm::dvec3> seen);

}  // namespace splinecast::ui
