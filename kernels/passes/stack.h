// Copies one layer's grid into the storage that several share, in the layout of FETCH. With HOLES every coefficient
// there needs a true mark, also those of a layer that has none missing.
#include "core/marks.h"

FUNCTION void run(RESOURCES, ivec3 id) {
  ivec3 own = xyz(params.items);
  ivec3 pool = xyz(params.size);
  int row = (id.z * own.y + id.x) * own.x + id.y;
#if FETCH == FETCH_PACKED
  if (id.x >= own.y || id.y >= own.x - 3 || id.z >= own.z) return;
  vec4 taps = load4(grid, row);
  vec4 packed_row = pack_row(FILTER, taps);
  if (HOLES != 0) packed_row = with_marks(packed_row, OWN_HOLES != 0 ? marks_of(taps) : splat4(0.0f));
  stored[packed_index(pool, id.y, id.x, id.z + params.first_plane)] = packed_row;
#else
  if (id.x >= own.y || id.y >= own.x || id.z >= own.z) return;
  stored[((id.z + params.first_plane) * pool.y + id.x) * pool.x + id.y] =
      HOLES != 0 && OWN_HOLES == 0 ? with_mark(grid[row], false) : grid[row];
#endif
}
