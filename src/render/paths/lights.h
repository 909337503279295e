#pragma once

#include "render/paths/scenery.h"

namespace splinecast {

// Sets the lights and the sky of `params`, around a scene that lies within `radius` of `centre` in the path tracer's
// space. Returns how many lights there are.
int place_lights(const Scene& scene, glm::dvec3 centre, double radius, language::PathParams& params);

}  // namespace splinecast
