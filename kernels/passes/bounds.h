// The range of each block of a grid, and of its cells.
#include "core/bounds.h"

FUNCTION void run(RESOURCES, ivec3 id) {
  ivec4 blocks = params.items;
  if (id.x >= blocks.x || id.y >= blocks.y || id.z >= blocks.z) return;
  ivec3 size = xyz(params.size);
  vec2 ranges[BLOCK_CELLS];
  vec2 whole = no_range();
  for (int i = 0; i < BLOCK_CELLS; ++i) {
    ranges[i] = cell_bounds(PASS, size, min(id * BLOCK - 1 + cell_in_block(i), size - (2 * PADDING + 1)));
    whole = joined(whole, ranges[i]);
  }
  int index = (id.z * blocks.y + id.y) * blocks.x + id.x;
  bounds[index] = whole;
  for (int i = 0; i < BLOCK_WORDS; ++i) {
    uint word = 0u;
    for (int k = 3; k >= 0; --k) word = 256u * word + cell_byte(whole, ranges[4 * i + k]);
    cells[index * BLOCK_WORDS + i] = word;
  }
}
