// Starts a frame that several passes add to.
#include "core/ray.h"

FUNCTION void run(RESOURCES, ivec3 id) {
  if (!in_area(params.area, id.x, id.y)) return;
  int pixel = id.y * params.tile.z + id.x;
  rays[pixel] = splat4(0.0f);
  planes[pixel] = 0u;
  planes[plane_index(params.tile, PLANE_SOLID_DEPTH, pixel)] = NO_SOLID;
  planes[plane_index(params.tile, PLANE_SOLID_COLOUR, pixel)] = 0xffffffffu;
}
