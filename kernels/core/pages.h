// The page table, for PAGED. `block_map` holds two vec2s for each entry: the range of the spline there, then (link,
// state). A group's link is 1 + its leaf, which is the entries of its pages. A page's is 1 + its slot in `grid`. Where
// the link is 0, the low end of the range stands in for the field: that is exact for a constant, and as good as exact
// where nothing in the range shows. After the entries come the ranges of each slot's blocks.
#pragma once

#include "core/blocks.h"
#include "core/choices.h"

STRUCT(Page) {
  int entry;
  int slot;   // negative for none
  int cells;  // along a side of what the entry stands for
};

// A part of a grid that a ray may pass over.
STRUCT(Cube) {
  vec2 range;  // of the spline
  vec3 centre;
  float radius;
};

#if PAGED

FUNCTION Page page_at(RESOURCES, Grid space, ivec3 cell) {
  ivec3 place = (cell + 1) >> PAGE_BITS;
  Page page;
  page.entry = space.blocks.w + block_index(space.blocks, place >> GROUP_BITS);
  page.slot = -1;
  page.cells = PAGE_CELLS * GROUP_PAGES;
  int leaf = int(block_map[2 * page.entry + 1].x) - 1;
  if (leaf >= 0) {
    page.entry = leaf * PAGES_IN_GROUP + block_index(ivec4(GROUP_PAGES, GROUP_PAGES, 0, 0), place & (GROUP_PAGES - 1));
    page.slot = int(block_map[2 * page.entry + 1].x) - 1;
    page.cells = PAGE_CELLS;
  }
  return page;
}

// The first coefficient of a slot. A buffer is one column of slots, and a texture has a square of columns.
FUNCTION ivec3 slot_origin(ivec3 pool, int slot) {
  int across = FETCH == FETCH_BUFFER ? 1 : pool.x / PAGE_SIDE;
  return ivec3(slot % across, slot / across % across, slot / (across * across)) * PAGE_SIDE;
}

// Of a slot's block, in `block_map`.
FUNCTION int bounds_index(int first, int slot, ivec3 block) {
  return first + block_index(ivec4(PAGE_BLOCKS, PAGE_BLOCKS, 0, 0), block + ivec3(0, 0, slot * PAGE_BLOCKS));
}

FUNCTION Cube cube_at(RESOURCES, Grid space, vec3 p) {
  ivec3 cell = to_ivec3(floor(p));
  Page page = page_at(PASS, space, cell);
  Cube cube;
  if (page.slot >= 0) {
    cube.range = block_map[bounds_index(space.pool.w, page.slot, ((cell + 1) & (PAGE_CELLS - 1)) / BLOCK)];
    page.cells = BLOCK;
  } else {
    cube.range = block_map[2 * page.entry];
    cube.range.y = min(cube.range.x, cube.range.y);
  }
  cube.radius = 0.5f * float(page.cells);
  cube.centre = to_vec3(((cell + 1) & -page.cells) - 1) + splat3(cube.radius);
  return cube;
}

#endif
