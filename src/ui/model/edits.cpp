#include "ui/model/edits.h"

#include <algorithm>
#include <cmath>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>
#include <utility>

#include "data/meaning.h"
#include "document/edits.h"
#include "document/playing.h"
#include "scene/box.h"
#include "scene/camera.h"
#include "scene/keyframes.h"
#include "scene/transfer.h"

namespace splinecast::ui {
namespace {

void place_measuring_point(Scene& scene, ViewState& view, glm::dvec3 point) {
  const bool is_angle = view.tool == Tool::angle;
  if (view.placed.empty() || view.placed.back() != point) view.placed.push_back(point);
  if (view.placed.size() < (is_angle ? 3 : 2)) return;
  std::vector<Measurement>& list = is_angle ? scene.angles : scene.rulers;
  std::string name;
  for (size_t number = list.size() + 1; name.empty() || std::ranges::count(list, name, &Measurement::name) > 0;
       ++number)
    name = fmt::format("{} {}", is_angle ? "Angle" : "Ruler", number);
  list.push_back({name, std::exchange(view.placed, {})});
}

}  // namespace

void reset_view(Document& document, double aspect) {
  Settings settings = settings_of(document);
  for (const char* key : {"eye", "target", "up", "fov", "ortho"}) settings.scene.erase(key);
  // The camera then comes as close as it does when the files are opened.
  for (size_t i = 0; i < settings.layers.size(); ++i) {
    if (!is_preset_edited(document, i)) settings.layers[i]["transfer"] = document.presets[i].name;
  }
  Scene& scene = document.scene;
  const bool orthographic = scene.camera.ortho > 0;
  scene.camera = scene_of_frames(settings, document.frames(), aspect).camera;
  if (orthographic && scene.camera.ortho == 0) toggle_projection(scene.camera);
  scene.slice_zoom = 1;
  scene.slice_centre.reset();
}

void look_along(Camera& camera, Space space, int axis) {
  const glm::dmat3 world_from_ras = glm::inverse(ras_from(space));
  glm::dvec3 side = world_from_ras[axis];
  if (glm::dot(view_axes(camera).forward, side) < -0.9999) side = -side;
  camera.eye = camera.target + side * glm::distance(camera.eye, camera.target);
  camera.up = world_from_ras[axis == 2 ? 1 : 2];
}

void toggle_projection(Camera& camera) {
  if (camera.ortho > 0) {
    const double distance = camera.ortho / 2 / std::tan(glm::radians(camera.fov) / 2);
    camera.eye = camera.target - view_axes(camera).forward * distance;
    camera.ortho = 0;
  } else {
    camera.ortho = view_height(camera);
  }
}

void move_crosshair(Scene& scene, const std::vector<Pane>& panes, glm::dvec3 point) {
  const glm::dvec3 move = point - std::exchange(scene.crosshair, point);
  if (!scene.slice_centre) return;
  for (const Pane& pane : panes) {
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

void zoom_slices(Scene& scene, const GridInfo& grid, double factor, glm::dvec3 still) {
  const Setting& limits = setting("slice-zoom");
  const double zoom = std::clamp(scene.slice_zoom * factor, limits.low, limits.high);
  scene.slice_centre = glm::mix(still, scene.slice_centre.value_or(Box(scene, grid).centre()), scene.slice_zoom / zoom);
  scene.slice_zoom = zoom;
}

void pan_slices(Scene& scene, const GridInfo& grid, glm::dvec3 shift) {
  scene.slice_centre = scene.slice_centre.value_or(Box(scene, grid).centre()) + shift;
}

size_t windowed_layer(const Document& document, size_t chosen) {
  const Volume& volume = document.volume(chosen);
  return volume.has_voxels && !is_categorical(volume.quantity) ? chosen : 0;
}

WindowLevel window_in_use(const Layer& layer) {
  const WindowLevel own =
      layer.range ? WindowLevel{std::abs(layer.range->y - layer.range->x), (layer.range->x + layer.range->y) / 2}
                  : window_level(layer.transfer);
  return layer.window.value_or(own.window > 0 ? own : WindowLevel{1, own.level});
}

void step_frame(Document& document, int by) {
  const Timeline timeline(document.scene, document.volumes());
  move_to(document.scene, document.volumes(),
          ((timeline.shown + by) % timeline.count + timeline.count) % timeline.count);
}

void add_keyframe(Document& document, Playback& playback) {
  std::vector<Scene>& keyframes = document.movie.keyframes;
  if (keyframes.size() == most_keyframes) fail("a movie has at most {} keyframes", most_keyframes);
  keyframes.push_back(document.scene);
  playback.movie = false;
  playback.movie_share = 1;
}

void show_movie_at(Document& document, Playback& playback, double share) {
  playback.movie_share = std::min(share, 1.0);
  document.scene = scene_at(document.scene, document.movie.keyframes, document.volume(), share);
}

bool paints_surfaces(const Scene& scene, size_t layer) {
  return std::ranges::count(scene.layers, std::optional(static_cast<int>(layer)), &Layer::colour_by) > 0;
}

bool offers_forces(const Document& document) {
  constexpr std::array no_fields{Quantity::ct, Quantity::mri, Quantity::labels, Quantity::mask, Quantity::statistic};
  const Volume& first = document.volume();
  const bool unnamed_scan = first.quantity == Quantity::unknown && first.space != Space::none;
  const bool is_field = first.has_voxels && !unnamed_scan && first.count(FrameAxis::Kind::channel) == 1 &&
                        std::ranges::count(no_fields, first.quantity) == 0;
  return is_field || document.scene.particles.count > 0;
}

void release_particles(Particles& particles, Playback& playback) {
  particles.count = playback.particles_to_release;
  particles.steps = 0;
  playback.particles = true;
}

glm::dvec3 on_facing_plane(const Pane& pane, glm::dvec2 pixel, glm::dvec3 point) {
  const PixelRay ray = ray_through(pane.scene.camera, pane.size, pixel);
  const glm::dvec3 normal = view_axes(pane.scene.camera).forward;
  return ray.origin + ray.direction * (glm::dot(point - ray.origin, normal) / glm::dot(ray.direction, normal));
}

void use_point(Scene& scene, ViewState& view, Playback& playback, action::Pick::For purpose, glm::dvec3 point) {
  using For = action::Pick::For;
  switch (purpose) {
    case For::probe:
      scene.probe = point;
      move_crosshair(scene, view.panes, point);
      break;
    case For::line_start:
      scene.line = {point, point};
      break;
    case For::line_end:
      if (scene.line) scene.line->to = point;
      break;
    case For::measurement:
      place_measuring_point(scene, view, point);
      break;
    case For::particles:
      scene.particles.centre = point;
      release_particles(scene.particles, playback);
      break;
    case For::target: {
      const Camera& camera = scene.camera;
      const ViewAxes axes = view_axes(camera);
      view.motion.stop();
      view.motion.pan((point - camera.target) * glm::dmat3(axes.right, axes.up, axes.forward) / view_height(camera));
      move_crosshair(scene, view.panes, point);
      break;
    }
  }
}

void use_pick(Scene& scene, ViewState& view, Playback& playback, const action::Pick& pick,
              std::optional<glm::dvec3> seen) {
  using For = action::Pick::For;
  if (seen) return use_point(scene, view, playback, pick.purpose, *seen);
  if (pick.purpose == For::probe) return scene.probe.reset();
  if (pick.purpose == For::target) return;
  glm::dvec3 depth = pick.purpose == For::line_end && scene.line ? scene.line->from : scene.camera.target;
  if (pick.purpose == For::measurement && !view.placed.empty()) depth = view.placed.back();
  use_point(scene, view, playback, pick.purpose, on_facing_plane(view.panes[0], pick.pixel, depth));
}

}  // namespace splinecast::ui
