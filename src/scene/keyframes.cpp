#include "scene/keyframes.h"

#include <algorithm>
#include <glm/gtc/quaternion.hpp>

#include "scene/appearance.h"
#include "scene/box.h"
#include "scene/camera.h"
#include "scene/cuts.h"

namespace splinecast {
namespace {

// Exact where the two are equal, so that what stays need not be prepared again.
template <typename Value>
Value lerp(const Value& a, const Value& b, double t) {
  return a == b ? a : a + (b - a) * t;
}

double by_ratio(double a, double b, double t) { return a * std::pow(b / a, t); }

// About the target. Where both have the same up, the horizon stays level.
Camera camera_between(const Camera& a, const Camera& b, double t) {
  Camera camera = t < 0.5 ? a : b;
  const ViewAxes from = view_axes(a), to = view_axes(b);
  glm::dvec3 forward;
  if (const glm::dvec3 up = glm::normalize(a.up); glm::distance(up, glm::normalize(b.up)) < 1e-9) {
    const double turn = std::atan2(glm::dot(glm::cross(from.right, to.right), up), glm::dot(from.right, to.right));
    const double tilt = std::asin(glm::dot(to.forward, up)) - std::asin(glm::dot(from.forward, up));
    forward = glm::angleAxis(t * turn, up) * glm::angleAxis(t * tilt, from.right) * from.forward;
  } else {
    const auto attitude = [](const ViewAxes& axes) {
      return glm::quat_cast(glm::dmat3(axes.right, axes.up, -axes.forward));
    };
    const glm::dmat3 axes = glm::mat3_cast(glm::slerp(attitude(from), attitude(to), t));
    forward = -axes[2];
    camera.up = axes[1];
  }
  camera.target = lerp(a.target, b.target, t);
  camera.eye = camera.target - forward * by_ratio(glm::distance(a.eye, a.target), glm::distance(b.eye, b.target), t);
  camera.fov = lerp(a.fov, b.fov, t);
  if (camera.ortho > 0) camera.ortho = by_ratio(view_height(a), view_height(b), t);
  return camera;
}

// A plane that only one has comes from the edge of the box. Each turns about its point nearest the box's centre.
std::vector<glm::dvec4> clips_between(const Scene& a, const Scene& b, const Box& box, double t) {
  if (a.clips == b.clips) return a.clips;
  // (unit normal, distance from the centre)
  const auto placed = [&](const Scene& own, const Scene& other, size_t i) {
    const bool has_it = i < own.clips.size();
    const glm::dvec4 given = (has_it ? own : other).clips[i], plane = given / glm::length(glm::dvec3(given));
    return std::pair(glm::dvec3(plane),
                     has_it ? plane.w - glm::dot(glm::dvec3(plane), box.centre()) : box.reach(plane));
  };
  std::vector<glm::dvec4> clips;
  for (size_t i = 0; i < std::max(a.clips.size(), b.clips.size()); ++i) {
    const auto [from, from_offset] = placed(a, b, i);
    const auto [to, to_offset] = placed(b, a, i);
    const glm::dvec3 normal = glm::slerp(glm::dquat(1, 0, 0, 0), glm::dquat(from, to), t) * from;
    clips.emplace_back(normal, lerp(from_offset, to_offset, t) + glm::dot(normal, box.centre()));
  }
  return clips;
}

// One that only one has grows from the corner of the box.
std::optional<glm::dvec3> cutaway_between(const Scene& a, const Scene& b, const Box& box, double t) {
  if (!a.cutaway && !b.cutaway) return std::nullopt;
  const glm::dvec3 reach(box.reach({1, 0, 0}), box.reach({0, 1, 0}), box.reach({0, 0, 1}));
  const glm::dvec3 corner = box.centre() + reach * cutaway_side(a.cutaway ? a : b);
  return lerp(a.cutaway.value_or(corner), b.cutaway.value_or(corner), t);
}

// One that is hidden at an end fades.
Layer layer_between(const Layer& a, const Layer& b, double t) {
  Layer layer = t < 0.5 ? a : b;
  layer.visible = a.visible || b.visible;
  if (layer.visible) layer.opacity = lerp(a.visible ? a.opacity : 0, b.visible ? b.opacity : 0, t);
  layer.transfer = transfer_between(a.transfer, b.transfer, t);
  layer.threshold = lerp(a.threshold, b.threshold, t);
  layer.gradient_opacity = lerp(a.gradient_opacity, b.gradient_opacity, t);
  if (a.colour && b.colour) layer.colour = lerp(*a.colour, *b.colour, t);
  if (a.range && b.range) layer.range = lerp(*a.range, *b.range, t);
  if (a.window && b.window)
    layer.window = {lerp(a.window->window, b.window->window, t), lerp(a.window->level, b.window->level, t)};
  for (size_t i = 0; i < a.iso.size() && a.iso.size() == b.iso.size(); ++i) layer.iso[i] = lerp(a.iso[i], b.iso[i], t);
  if (const auto from = a.source.options.time, to = b.source.options.time; from && to)
    layer.source.options.time = std::lround(lerp<double>(*from, *to, t));
  return layer;
}

Scene scene_between(const Scene& a, const Scene& b, const GridInfo& first, double t) {
  Scene scene = t < 0.5 ? a : b;
  if (t <= 0 || t >= 1) return scene;
  const Box box(scene, first);
  if (a.camera != b.camera) scene.camera = camera_between(a.camera, b.camera, t);
  scene.clips = clips_between(a, b, box, t);
  scene.crop = {lerp(a.crop.low, b.crop.low, t), lerp(a.crop.high, b.crop.high, t)};
  scene.cutaway = cutaway_between(a, b, box, t);
  scene.background = lerp(a.background, b.background, t);
  for (const auto member :
       {&Lighting::sky_turn, &Lighting::anisotropy, &Lighting::surface, &Lighting::aperture, &Lighting::exposure})
    scene.lighting.*member = lerp(a.lighting.*member, b.lighting.*member, t);
  scene.crosshair = lerp(a.crosshair, b.crosshair, t);
  scene.slice_zoom = by_ratio(a.slice_zoom, b.slice_zoom, t);
  if (a.slice_centre || b.slice_centre)
    scene.slice_centre = lerp(a.slice_centre.value_or(box.centre()), b.slice_centre.value_or(box.centre()), t);
  scene.particles.steps = static_cast<int>(lerp<double>(a.particles.steps, b.particles.steps, t));
  for (size_t i = 0; i < scene.layers.size(); ++i) scene.layers[i] = layer_between(a.layers[i], b.layers[i], t);
  return scene;
}

}  // namespace

Scene with_layers_of(const Scene& scene, Scene keyframe) {
  std::vector<Layer> held = std::exchange(keyframe.layers, scene.layers);
  const auto identity = [](const Layer& layer) { return std::pair(layer.source.input, layer.source.options.channel); };
  for (Layer& layer : keyframe.layers) {
    const auto found = std::ranges::find(held, identity(layer), identity);
    if (found == held.end()) continue;
    found->colour_by = layer.colour_by;
    const std::optional<int> time = std::exchange(found->source, layer.source).options.time;
    if (time && layer.source.options.time) found->source.options.time = time;
    layer = std::move(*found);
    held.erase(found);
  }
  if (keyframe.mode == Mode::iso && keyframe.first().iso.empty()) keyframe.mode = Mode::composite;
  return keyframe;
}

Scene scene_at(const Scene& scene, std::span<const Scene> keyframes, const GridInfo& first, double share) {
  const double place = std::clamp(share, 0.0, 1.0) * static_cast<double>(keyframes.size() - 1);
  const auto before = static_cast<size_t>(place), after = std::min(before + 1, keyframes.size() - 1);
  Scene shown = scene_between(with_layers_of(scene, keyframes[before]), with_layers_of(scene, keyframes[after]), first,
                              glm::smoothstep(0.0, 1.0, glm::fract(place)));
  shown.annotations = scene.annotations;
  shown.rulers = scene.rulers;
  shown.angles = scene.angles;
  shown.refine = scene.refine;
  shown.transparent = scene.transparent;
  return shown;
}

}  // namespace splinecast
