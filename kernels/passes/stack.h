// Copies a grid into storage that several may share, in the layout of FETCH. With HOLES every coefficient there needs a
// true mark, also those of a grid that has none missing. Items run (y, x, z).
#include "core/marks.h"

FUNCTION void run(RESOURCES, ivec3 id) {
  ivec3 own = xyz(params.items);
  ivec3 all_grids = xyz(params.size);
  if (id.x >= own.y || id.y >= own.x - (FETCH == FETCH_BUFFER ? 0 : 3) || id.z >= own.z) return;
  int from = (id.z * own.y + id.x) * own.x + id.y;
  int plane = id.z + params.first_plane;
  int to = (plane * all_grids.y + id.x) * all_grids.x + id.y;
#if FETCH == FETCH_BUFFER
  stored[to] = HOLES != 0 && OWN_HOLES == 0 ? with_mark(grid[from], false) : grid[from];
#else
  vec4 taps = load4(grid, from);
  vec4 row = FETCH == FETCH_PACKED ? pack_row(FILTER, taps) : taps;
  if (HOLES != 0) row = with_marks(row, OWN_HOLES != 0 ? marks_of(taps) : splat4(0.0f));
  stored[FETCH == FETCH_PACKED ? packed_index(all_grids, id.y, id.x, plane) : to] = row;
#endif
}
