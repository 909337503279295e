// Copies planes of `samples` into the padded `grid`.
#include "core/choices.h"

FUNCTION void run(RESOURCES, ivec3 id) {
  ivec4 n = params.items;
  if (id.x >= n.x || id.y >= n.y || id.z >= n.z) return;
  ivec3 to = id + ivec3(PADDING, PADDING, PADDING + params.first_plane);
  grid[(to.z * params.size.y + to.y) * params.size.x + to.x] = samples[(id.z * n.y + id.y) * n.x + id.x];
}
