// In a distance map, replaces the 0 of each block that can be seen by the bits of its majorant. Those are far larger
// than any distance.
#include "core/majorants.h"

FUNCTION void run(RESOURCES, ivec3 id) {
  ivec4 blocks = params.layer.grid.blocks;
  if (id.x >= blocks.x || id.y >= blocks.y || id.z >= blocks.z) return;
  int index = block_index(blocks, id);
  if (block_map[blocks.w + index] == 0)
    block_map[blocks.w + index] = int(bits_of(max(majorant_of(PASS, params.layer, bounds[index]), 1e-30f)));
}
