#include "ui/model/edits.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>
#include <utility>

#include "document/presets.h"
#include "scene/camera.h"

namespace splinecast::ui {
namespace {

// Fits the preset to the scene's mode and overlay again, unless the user has edited it.
void refit_preset(Workspace& work) {
  Scene& scene = work.scene;
  if (scene.transfer == work.preset_as_chosen) scene.transfer = work.preset_as_chosen = fitted_preset(work);
}

}  // namespace

Transfer fitted_preset(const Workspace& work) {
  const Scene& scene = work.scene;
  const Transfer transfer = preset_transfer(work.preset, *work.volume.survey, scene.mode);
  const bool holds_overlay = !scene.overlay.source.input.empty() && scene.overlay.mode == OverlayMode::blend;
  return holds_overlay ? see_through(transfer, *work.volume.survey) : transfer;
}

void alternate_backends(Workspace& work, bool on) {
  work.alternate = on;
  work.comparison.view = Comparison::View::off;
}

void switch_backend(Workspace& work, gpu::Api api) {
  if (work.hardware[api].available) {
    work.device.backend = choice_of(api);
  } else {
    work.notify(Notice::Level::warning, fmt::format("{} is off: {}", title(api), work.hardware[api].description));
  }
}

void choose_preset(Workspace& work, std::string_view preset) {
  apply_preset(work.scene, preset, *work.volume.survey);
  work.preset = preset;
  work.scene.transfer = work.preset_as_chosen = fitted_preset(work);
}

void choose_mode(Workspace& work, Mode mode) {
  Scene& scene = work.scene;
  scene.mode = mode;
  refit_preset(work);
  if (mode == Mode::iso && scene.iso.empty()) scene.iso = default_iso_levels(*work.volume.survey);
}

void choose_overlay_mode(Workspace& work, OverlayMode mode) {
  Scene& scene = work.scene;
  scene.overlay.mode = mode;
  choose_mode(work, mode == OverlayMode::colour ? Mode::iso : scene.mode);
  if (mode == OverlayMode::blend) scene.transfer = see_through(scene.transfer, *work.volume.survey);
  scene.overlay.transfer = overlay_transfer(*work.volume.survey, *work.overlay.survey, mode, scene.iso);
}

void remove_overlay(Workspace& work) {
  work.scene.overlay = {};
  refit_preset(work);
}

void choose_comparison(Workspace& work, Comparison::View view) {
  Comparison& comparison = work.comparison;
  if (comparison.view == Comparison::View::off && !comparison.right_status.stats) {
    comparison.right = {work.api(), work.scene.filter == Filter::linear ? Filter::cubic : Filter::linear};
  }
  comparison.view = view;
  work.alternate = false;
}

void reset_view(Workspace& work) {
  const bool orthographic = work.scene.camera.ortho > 0;
  work.motion.stop();
  work.scene.camera = opening_camera(*work.volume.survey, work.aspect(), work.scene.repeat);
  if (orthographic && work.scene.camera.ortho == 0) toggle_projection(work);
  work.scene.slice_zoom = 1;
  work.scene.slice_centre.reset();
}

void look_along(Workspace& work, int axis) {
  Camera& camera = work.scene.camera;
  const glm::dmat3 world_from_ras = glm::inverse(ras_from(work.volume.volume->space));
  glm::dvec3 side = world_from_ras[axis];
  if (glm::dot(view_axes(camera).forward, side) < -0.9999) side = -side;
  work.motion.stop();
  camera.eye = camera.target + side * glm::distance(camera.eye, camera.target);
  camera.up = world_from_ras[axis == 2 ? 1 : 2];
}

void toggle_projection(Workspace& work) {
  Camera& camera = work.scene.camera;
  if (camera.ortho > 0) {
    const double distance = camera.ortho / 2 / std::tan(glm::radians(camera.fov) / 2);
    camera.eye = camera.target - view_axes(camera).forward * distance;
    camera.ortho = 0;
  } else {
    camera.ortho = view_height(camera);
  }
}

void move_crosshair(Workspace& work, glm::dvec3 point) {
  Scene& scene = work.scene;
  const glm::dvec3 move = point - std::exchange(scene.crosshair, point);
  if (!scene.slice_centre) return;
  for (const Pane& pane : work.panes) {
    if (pane.slice_axis < 0) continue;
    const ViewAxes axes = view_axes(pane.scene.camera);
    const glm::dvec2 reach = (glm::dvec2(pane.size) / 2.0 + 1.0) * (pane.scene.camera.ortho / pane.size.y);
    for (const auto& [direction, limit] : {std::pair{axes.right, reach.x}, {axes.up, reach.y}}) {
      const double offset = glm::dot(point - *scene.slice_centre, direction);
      const bool moved = std::abs(glm::dot(move, direction)) > 1e-6 * limit;
      if (moved && std::abs(offset) > limit) *scene.slice_centre += direction * offset;
    }
  }
}

void zoom_slices(Workspace& work, double factor, glm::dvec3 still) {
  Scene& scene = work.scene;
  const Setting& limits = setting("slice-zoom");
  const double zoom = std::clamp(scene.slice_zoom * factor, limits.low, limits.high);
  scene.slice_centre = glm::mix(still, scene.slice_centre.value_or(work.box_centre()), scene.slice_zoom / zoom);
  scene.slice_zoom = zoom;
}

void pan_slices(Workspace& work, glm::dvec3 shift) {
  work.scene.slice_centre = work.scene.slice_centre.value_or(work.box_centre()) + shift;
}

void light_cut_faces(Workspace& work) {
  if (has_speckled_cut(work.scene) && !work.hardware[work.api()].software) work.scene.shading = Shading::studio;
}

void add_clip_plane(Workspace& work) {
  const glm::dvec3 normal = -view_axes(work.scene.camera).forward;
  const glm::dvec3 middle = work.crop_centre();
  work.scene.clips.emplace_back(normal, glm::dot(normal, middle));
  work.tool = Tool::cut;
}

void release_particles(Workspace& work) {
  work.scene.particles.count = work.playback.particles_to_release;
  work.scene.particles.steps = 0;
  work.playback.particles = true;
}

glm::dvec3 on_facing_plane(const Pane& pane, glm::dvec2 pixel, glm::dvec3 point) {
  const PixelRay ray = ray_through(pane.scene.camera, pane.size, pixel);
  const glm::dvec3 normal = view_axes(pane.scene.camera).forward;
  return ray.origin + ray.direction * (glm::dot(point - ray.origin, normal) / glm::dot(ray.direction, normal));
}

void use_point(Workspace& work, action::Pick::For purpose, glm::dvec3 point) {
  using For = action::Pick::For;
  Scene& scene = work.scene;
  switch (purpose) {
    case For::probe:
      scene.probe = point;
      move_crosshair(work, point);
      break;
    case For::line_start:
      scene.line = {point, point};
      break;
    case For::line_end:
      if (scene.line) scene.line->to = point;
      break;
    case For::particles:
      scene.particles.centre = point;
      release_particles(work);
      break;
    case For::target: {
      const Camera& camera = scene.camera;
      const ViewAxes axes = view_axes(camera);
      work.motion.stop();
      work.motion.pan((point - camera.target) * glm::dmat3(axes.right, axes.up, axes.forward) / view_height(camera));
      move_crosshair(work, point);
      break;
    }
  }
}

void use_pick(Workspace& work, const action::Pick& pick, std::optional<glm::dvec3> seen) {
  using For = action::Pick::For;
  Scene& scene = work.scene;
  if (seen) return use_point(work, pick.purpose, *seen);
  if (pick.purpose == For::probe) return scene.probe.reset();
  if (pick.purpose == For::target) return;
  const glm::dvec3 depth = pick.purpose == For::line_end && scene.line ? scene.line->from : scene.camera.target;
  use_point(work, pick.purpose, on_facing_plane(work.panes[0], pick.pixel, depth));
}

}  // namespace splinecast::ui
