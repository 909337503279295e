// The range of each block of the pages in `slots`, which follow one another along z.
#include "core/bounds.h"
#include "core/pages.h"

FUNCTION void run(RESOURCES, ivec3 id) {
  ivec4 pool = params.layer.grid.pool;
  if (id.x >= PAGE_BLOCKS || id.y >= PAGE_BLOCKS || id.z >= params.layer.grid.blocks.z) return;
  int slot = slots[id.z / PAGE_BLOCKS];
  ivec3 block = ivec3(id.x, id.y, id.z % PAGE_BLOCKS);
  ivec3 first_cell = slot_origin(xyz(pool), slot) + block * BLOCK - 1;
  block_map[bounds_index(pool.w, slot, block)] = block_bounds(PASS, xyz(pool), first_cell, first_cell + BLOCK);
}
