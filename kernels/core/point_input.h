// The slot `points`, for the POINTS defined.
#pragma once

#include "core/locate.h"

FUNCTION Location location_of(RESOURCES, int i) {
#if POINTS == POINTS_LOCATED
  Location at;
  at.cell = to_ivec3(vec3(points[6 * i], points[6 * i + 1], points[6 * i + 2]));
  at.t = vec3(points[6 * i + 3], points[6 * i + 4], points[6 * i + 5]);
  at.fraction = to_real3(at.t);
  at.inside = at.t.x >= 0.0f;
  return at;
#else
  return locate(params.placement, points[3 * i], points[3 * i + 1], points[3 * i + 2]);
#endif
}
