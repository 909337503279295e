// The range of each block of the pages in `slots`, which follow one another along z.
#include "core/bounds.h"
#include "core/pages.h"

// From the coefficients alone. It skips less of noisy data, but on a CPU the Bezier points cost more than they save.
FUNCTION vec2 loose_bounds(RESOURCES, ivec3 size, ivec3 first_cell) {
  Extremes all_taps;
  all_taps.low = splat4(3e38f);
  all_taps.high = splat4(-3e38f);
  for (int i = 0; i < 8; ++i) {
    Taps taps = load_taps(PASS, size, first_cell + ivec3(i & 1, (i >> 1) & 1, i >> 2) * (BLOCK - 1));
    all_taps = with_plane(with_plane(with_plane(with_plane(all_taps, taps.p0), taps.p1), taps.p2), taps.p3);
  }
  // Only Catmull-Rom's spline leaves the range of its coefficients.
  vec2 range = range_of(all_taps);
  float margin = (range.y - range.x) * (FILTER == FILTER_CATMULL_ROM ? 0.49f : 0.003f) +
                 2e-6f * max(absolute(range.x), absolute(range.y));
  return vec2(range.x - margin, range.y + margin);
}

FUNCTION void run(RESOURCES, ivec3 id) {
  ivec4 pool = params.layer.grid.pool;
  if (id.x >= PAGE_BLOCKS || id.y >= PAGE_BLOCKS || id.z >= params.layer.grid.blocks.z) return;
  int slot = slots[id.z / PAGE_BLOCKS];
  ivec3 block = ivec3(id.x, id.y, id.z % PAGE_BLOCKS);
  ivec3 first_cell = slot_origin(xyz(pool), slot) + block * BLOCK - 1;
  vec2 range = LOOSE != 0 ? loose_bounds(PASS, xyz(pool), first_cell) : no_range();
  for (int i = 0; LOOSE == 0 && i < BLOCK_CELLS; ++i)
    range = joined(range, cell_bounds(PASS, xyz(pool), first_cell + cell_in_block(i)));
  block_map[bounds_index(pool.w, slot, block)] = range;
}
