// The texture unit on a 2D texture: the same points, without their z.
#include "core/choices.h"

FUNCTION vec4 take(RESOURCES, vec3 point, int k) {
  vec2 at = vec2(point.x + (float(PADDING) + 0.5f), point.y + (float(PADDING) + 0.5f));
#if FILTER == FILTER_NEAREST
  return splat4(texel_2d(grid, int(at.x), int(at.y)).x);
#else
  return splat4(filtered_2d(grid, at, vec2(1.0f / float(params.size.x), 1.0f / float(params.size.y))).x);
#endif
}

#include "lab/walk.h"
