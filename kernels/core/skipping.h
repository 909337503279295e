// `block_map` holds each block's Chebyshev distance, in blocks, to the nearest one in which anything can be seen.
// With PAGED it holds ranges, which are tried against the layer as the ray goes.
#pragma once

#include "core/pages.h"
#include "core/shown.h"
#include "core/transfer.h"

// The map covers only one period.
FUNCTION bool skips(Grid space) { return WRAPS == 0 || space.period.w == 0.0f; }

// From t on, (where the ray first is in such a block, where it leaves that block). The first is at least `end` if it
// never is.
FUNCTION vec2 next_occupied(RESOURCES, LayerParams layer, bool surfaces, Walk walk, float t, float end) {
  Grid space = layer.grid;
  float leave = t;
  while (t < end) {
#if PAGED
    Cube cube = cube_at(PASS, space, just_ahead(walk, space, t));
    vec2 range = value_range(layer.filter_kind, cube.range);
    leave = leave_cube(walk, cube.centre, cube.radius, t);
    if (surfaces ? has_level_within(PASS, layer.medium, range.x, range.y)
                 : absorbs_within(PASS, layer.medium, range.x, range.y))
      break;
#else
    vec3 block = block_of(just_ahead(walk, space, t));
    int reach = block_map[(POOLED != 0 ? space.blocks.w : 0) + block_index(space.blocks, to_ivec3(block))];
    leave = leave_cube(walk, block_centre(block), (float(max(reach, 1)) - 0.5f) * float(BLOCK), t);
    if (reach == 0) break;
#endif
    t = leave;
  }
  return vec2(t, leave);
}
