// One item for each point. Scattered points are filed in bins of cells, so that sample_bins.h takes those that share
// their taps together. A record is the bits of the point's fraction, and its cell's index counted from cell -1.
#include "core/point_input.h"

// Points that come in order gain nothing from bins, and would queue for one counter.
FUNCTION bool follows_a_neighbour(RESOURCES, int i) {
  int before = max(i - 1, 0);
  vec3 apart =
      absolute(vec3(float(points[3 * i] - points[3 * before]), float(points[3 * i + 1] - points[3 * before + 1]),
                    float(points[3 * i + 2] - points[3 * before + 2])));
  return max(apart.x, max(apart.y, apart.z)) < params.nearby;
}

FUNCTION int file_point(RESOURCES, int i) {
  if (follows_a_neighbour(PASS, i)) return NOT_BINNED;
  Location at = location_of(PASS, i);
  if (!at.inside) return NOT_BINNED;
  ivec3 cell = at.cell + 1;
  ivec3 column = ivec3(cell.x >> params.bin_shift.x, cell.y >> params.bin_shift.y, cell.z >> params.bin_shift.z);
  int bin = (column.x * params.bin_counts.z + column.z) * params.bin_counts.y + column.y;
  int rank = int(atomic_add_to(bin_sizes, bin, 1u));
  if (rank >= params.bin_capacity) return NOT_BINNED;
  int place = bin * params.bin_capacity + rank;
  records[place] = uvec4(bits_of(at.t.x), bits_of(at.t.y), bits_of(at.t.z),
                         uint((cell.z * params.size.y + cell.y) * params.size.x + cell.x));
  return place;
}

void run(RESOURCES, ivec3 id) {
  int i = params.first + id.x;
  if (i < params.end) places[i - params.first_binned] = file_point(PASS, i);
}
