// Marks each of a layer's blocks with 0 if anything can be seen in it, else with the longest distance that the map
// holds.
#include "core/blocks.h"
#include "core/shown.h"
#include "core/transfer.h"

FUNCTION void run(RESOURCES, ivec3 id) {
  ivec4 blocks = params.layer.grid.blocks;
  if (id.x >= blocks.x || id.y >= blocks.y || id.z >= blocks.z) return;
  int index = block_index(blocks, id);
  vec2 range = value_range(FILTER, bounds[index]);
  Medium medium = params.layer.medium;
  bool shows = MODE == MODE_ISO ? has_level_within(PASS, medium, range.x, range.y)
                                : absorbs_within(PASS, medium, range.x, range.y);
  block_map[index] = shows ? 0 : LONGEST_DISTANCE;
}
