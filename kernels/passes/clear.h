// Starts a frame that several passes add to.
#include "core/ray.h"

FUNCTION void run(RESOURCES, ivec3 id) {
  if (!in_area(params.area, id.x, id.y)) return;
  int pixel = id.y * params.tile.z + id.x;
  rays[pixel] = splat4(0.0f);
  layers[pixel] = 0u;
  layers[layer_index(params.tile, LAYER_SOLID_DEPTH, pixel)] = NO_SOLID;
  layers[layer_index(params.tile, LAYER_SOLID_COLOUR, pixel)] = 0xffffffffu;
}
