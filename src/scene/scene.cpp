#include "scene/scene.h"

#include "base/words.h"
#include "scene/camera.h"
#include "scene/transfer.h"

namespace splinecast {

void validate(const Scene& scene) {
  const Camera& camera = scene.camera;
  if (camera.eye == camera.target) fail_usage("the eye is on the target, so the view has no direction");
  if (camera.up == glm::dvec3(0)) fail_usage("up is zero, so it has no direction");
  if (!has_usable_up(camera)) fail_usage("up lies along the view, from the eye to the target; give another up");
  about("transfer", [&] { check_knots(scene.transfer.knots); });
  if (scene.mode == Mode::iso && scene.iso.empty()) fail_usage("mode iso needs at least one level");
  for (int axis = 0; axis < 3; ++axis) {
    if (scene.repeat[axis] > 1 && scene.edges[axis] != Edge::periodic) {
      fail_usage("repeat: axis {} is not periodic; if the volume is a unit cell, add --edge periodic", axis + 1);
    }
  }
}

}  // namespace splinecast
