// Marks each of a layer's blocks with 0 if anything can be seen in it, else with the longest distance that the map
// holds. The masks of its cells go straight to `block_map`: see core/skipping.h.
#include "core/blocks.h"
#include "core/shown.h"
#include "core/transfer.h"

FUNCTION bool can_be_seen(RESOURCES, vec2 spline_range) {
  vec2 range = value_range(FILTER, spline_range);
  return MODE == MODE_ISO ? has_level_within(PASS, params.layer.medium, range.x, range.y)
                          : absorbs_within(PASS, params.layer.medium, range.x, range.y);
}

FUNCTION void run(RESOURCES, ivec3 id) {
  ivec4 blocks = params.layer.grid.blocks;
  if (id.x >= blocks.x || id.y >= blocks.y || id.z >= blocks.z) return;
  int index = block_index(blocks, id);
  vec2 range = bounds[index];
  bool may_be_seen = can_be_seen(PASS, range);
  int mark = LONGEST_DISTANCE;
  for (int first = 0; may_be_seen && first < BLOCK_CELLS; first += 32) {
    uint mask = 0u;
    for (int i = first + 31; i >= first; --i)
      mask = 2u * mask + (can_be_seen(PASS, cell_range(range, cells[index * BLOCK_WORDS + i / 4], i)) ? 1u : 0u);
    block_map[mask_index(blocks, index, first)] = int(mask);
    if (mask != 0u) mark = 0;
  }
  marks[index] = mark;
}
