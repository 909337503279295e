// Writes the packed layout for FETCH. With MEASURE it only finds the largest number that the layout would hold. Items
// run (y, x, z), so that neighbours write adjacent rows.
#include "core/fixed_point.h"
#include "core/marks.h"

FUNCTION void run(RESOURCES, ivec3 id) {
  if (id.x >= params.items.x || id.y >= params.items.y || id.z >= params.items.z) return;
  ivec3 size = xyz(params.size);
  vec4 taps = load4(grid, (id.z * size.y + id.x) * size.x + id.y);
  vec4 row = pack_row(FILTER, taps);
  if (HOLES != 0) row = with_marks(row, marks_of(taps));
  // These filters use two taps. Each is exact in fixed point where the other half of its word is 0.
  if (FETCH == FETCH_PACKED16 && FILTER >= FILTER_LINEAR) row = vec4(0.0f, row.y, row.z, 0.0f);
#if MEASURE
  row = absolute(row);
  // A positive float's bits order as it does, and their complement the other way.
  uint key = ~bits_of(max(max(row.x, row.y), max(row.z, row.w)));
  if (key < rows[0]) atomic_min_to(rows, 0, key);
#elif FETCH == FETCH_PACKED16
  rows[packed_index(size, id.y, id.x, id.z)] = fixed_row(row * params.quanta_per_value);
#else
  rows[packed_index(size, id.y, id.x, id.z)] = row;
#endif
}
