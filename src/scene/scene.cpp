#include "scene/scene.h"

#include <algorithm>
#include <glm/glm.hpp>

#include "base/words.h"
#include "scene/camera.h"
#include "scene/transfer.h"

namespace splinecast {

void change_world(Scene& scene, const glm::dmat4& new_from_old) {
  const double scale = glm::length(new_from_old[0]);
  const glm::dmat3 turn = glm::dmat3(new_from_old) / scale;
  const auto move = [&](glm::dvec3& point) { point = new_from_old * glm::dvec4(point, 1); };
  for (glm::dvec3* point : {&scene.camera.eye, &scene.camera.target, &scene.crosshair, &scene.particles.centre})
    move(*point);
  for (auto* point : {&scene.slice_centre, &scene.probe, &scene.cutaway}) {
    if (*point) move(**point);
  }
  if (scene.line) {
    move(scene.line->from);
    move(scene.line->to);
  }
  for (auto* list : {&scene.rulers, &scene.angles}) {
    for (Measurement& measurement : *list) std::ranges::for_each(measurement.points, move);
  }
  if (const auto axis = static_cast<int>(scene.mosaic.axis); scene.mosaic.range)
    scene.mosaic.range = *scene.mosaic.range * new_from_old[axis][axis] + new_from_old[3][axis];
  scene.camera.up = turn * scene.camera.up;
  scene.camera.ortho *= scale;
  scene.particles.spread *= scale;
  for (glm::dvec4& clip : scene.clips) {
    const glm::dvec3 normal = turn * glm::dvec3(clip);
    clip = {normal, clip.w * scale + glm::dot(normal, glm::dvec3(new_from_old[3]))};
  }
  for (Layer& layer : scene.layers) {
    layer.transfer.opacity_length *= scale;
    layer.gradient_opacity /= scale;
  }
}

void check_layer_count(size_t count) {
  if (count > most_layers) fail_usage("{} layers are more than the limit of {}", count, most_layers);
}

void validate(const Scene& scene) {
  const Camera& camera = scene.camera;
  if (camera.eye == camera.target) fail_usage("the eye is on the target, so the view has no direction");
  if (camera.up == glm::dvec3(0)) fail_usage("up is zero, so it has no direction");
  if (!has_usable_up(camera)) fail_usage("up lies along the view, from the eye to the target; give another up");
  check_layer_count(scene.layers.size());
  for (const Layer& layer : scene.layers) {
    if (layer.filter == Filter::quintic) fail_usage("filter: quintic is for sampling and particles; draw with cubic");
    about("transfer", [&] { check_knots(layer.transfer.knots); });
    if (layer.colour_by && *layer.colour_by >= std::ssize(scene.layers))
      fail_usage("colour-by: there is no layer {}", *layer.colour_by);
  }
  if (scene.mode == Mode::iso && scene.first().iso.empty()) fail_usage("mode iso needs at least one level");
  for (int axis = 0; axis < 3; ++axis) {
    if (scene.repeat[axis] > 1 && scene.first().edges[axis] != Edge::periodic) {
      fail_usage("repeat: axis {} is not periodic; if the volume is a unit cell, add --edge periodic", axis + 1);
    }
  }
}

}  // namespace splinecast
