// Which of a scene's volumes are drawn, and how.
#pragma once

#include "scene/scene.h"

namespace splinecast {

struct LayerUse {
  // `flat` is for slices and projections. `paint` colours another layer's surfaces.
  enum class Role { medium, surfaces, paint, flat };

  size_t layer = 0;
  Role role = Role::medium;
};

// In the order of the roles, media that mix before those that add, and otherwise in the scene's. A layer that is
// visible and also paints comes twice.
std::vector<LayerUse> layer_uses(const Scene& scene, const LayerVolumes& volumes);

// Whether one kernel marches them all. If not, each is marched alone.
bool is_marched_together(const Scene& scene, const std::vector<LayerUse>& uses);

}  // namespace splinecast
