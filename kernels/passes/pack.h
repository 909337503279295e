// Writes the packed layout. Items run (y, x, z), so that neighbours write adjacent rows.
#include "core/marks.h"

FUNCTION void run(RESOURCES, ivec3 id) {
  if (id.x >= params.items.x || id.y >= params.items.y || id.z >= params.items.z) return;
  ivec3 size = xyz(params.size);
  vec4 taps = load4(grid, (id.z * size.y + id.x) * size.x + id.y);
  vec4 row = pack_row(FILTER, taps);
  if (HOLES != 0) row = with_marks(row, marks_of(taps));
  rows[packed_index(size, id.y, id.x, id.z)] = row;
}
