// The range of each block of a grid.
#include "core/bounds.h"

FUNCTION void run(RESOURCES, ivec3 id) {
  ivec4 blocks = params.items;
  if (id.x >= blocks.x || id.y >= blocks.y || id.z >= blocks.z) return;
  ivec3 size = xyz(params.size);
  bounds[(id.z * blocks.y + id.y) * blocks.x + id.x] =
      block_bounds(PASS, size, id * BLOCK - 1, size - (2 * PADDING + 1));
}
