#include "scene/scene.h"

#include "base/words.h"
#include "scene/camera.h"
#include "scene/transfer.h"

namespace splinecast {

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
