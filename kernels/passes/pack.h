// Writes the packed layout. Items run (y, x, z), so that neighbours write adjacent rows.
#include "core/taps.h"

FUNCTION void run(RESOURCES, ivec3 id) {
  if (id.x >= params.items.x || id.y >= params.items.y || id.z >= params.items.z) return;
  ivec3 size = xyz(params.size);
  packed_rows[packed_index(size, id.y, id.x, id.z)] =
      pack_row(FILTER, load4(grid, (id.z * size.y + id.x) * size.x + id.y));
}
