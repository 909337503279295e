// `block_map` holds each block's Chebyshev distance, in blocks, to the nearest one in which anything can be seen. Two
// words for each block follow, with a bit for each cell in which it can. With PAGED it holds ranges, which are tried
// against the layer as the ray goes.
#pragma once

#include "core/pages.h"
#include "core/shown.h"
#include "core/transfer.h"

// The map covers only one period.
FUNCTION bool skips(Grid space) { return WRAPS == 0 || space.period.w == 0.0f; }

// From t on, (where the ray first is in such a block, where it leaves that block). The first is at least `end` if it
// never is. With `fine` it looks for a cell, which pays only where the rays of a work-group look at the same time.
FUNCTION vec2 next_occupied(RESOURCES, LayerParams layer, bool surfaces, bool fine, Walk walk, float t, float end) {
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
    // Counted from cell -1.
    ivec3 cell = to_ivec3(point_at(walk.ray, t) + (walk.side * 1e-3f + splat3(1.0f)));
    int index = block_index(space.blocks, cell >> BLOCK_BITS);
    int number = number_in_block(cell - 1);
    int reach = block_map[(POOLED != 0 ? space.blocks.w : 0) + index];
    int mask = fine ? block_map[mask_index(space.blocks, index, number)] : -1;
    bool whole = !fine || reach > 0;
    float half_side = whole ? 0.5f * float(BLOCK) : 0.5f;
    vec3 centre = to_vec3(cell & (whole ? -BLOCK : -1)) + splat3(half_side - 1.0f);
    leave = leave_cube(walk, centre, half_side + float(max(reach - 1, 0) * BLOCK), t);
    if (reach == 0 && ((mask >> (number & 31)) & 1) != 0) break;
#endif
    t = leave;
  }
  return vec2(t, leave);
}
