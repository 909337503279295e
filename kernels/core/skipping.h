// `block_map` holds each block's Chebyshev distance, in blocks, to the nearest one in which anything can be seen.
#pragma once

#include "core/blocks.h"

// The map covers only one period.
FUNCTION bool skips(Grid space) { return WRAPS == 0 || space.period.w == 0.0f; }

// From t on, (where the ray first is in such a block, where it leaves that block). The first is at least `end` if it
// never is.
FUNCTION vec2 next_occupied(RESOURCES, Grid space, Walk walk, float t, float end) {
  float leave = t;
  while (t < end) {
    vec3 block = block_of(just_ahead(walk, space, t));
    int reach = block_map[(POOLED != 0 ? space.blocks.w : 0) + block_index(space.blocks, to_ivec3(block))];
    leave = leave_cube(walk, block_centre(block), (float(max(reach, 1)) - 0.5f) * float(BLOCK), t);
    if (reach == 0) break;
    t = leave;
  }
  return vec2(t, leave);
}
