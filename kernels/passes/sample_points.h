// One item for each point. With BINNED, most points are only filed here, and sample_bins.h samples them.
#include "core/bins.h"
#include "core/sampler.h"

FUNCTION Location location_of(RESOURCES, int i) {
#if POINTS == POINTS_LOCATED
  Location at;
  at.cell = to_ivec3(vec3(points[6 * i], points[6 * i + 1], points[6 * i + 2]));
  at.t = vec3(points[6 * i + 3], points[6 * i + 4], points[6 * i + 5]);
  at.inside = at.t.x >= 0.0f;
  return at;
#else
  return locate(placement[0], points[3 * i], points[3 * i + 1], points[3 * i + 2]);
#endif
}

#if BINNED
// Points that come in order gain nothing from bins, and would queue for one counter.
FUNCTION bool follows_a_neighbour(RESOURCES, int i) {
  int before = max(i - 1, 0);
  vec3 apart =
      absolute(vec3(float(points[3 * i] - points[3 * before]), float(points[3 * i + 1] - points[3 * before + 1]),
                    float(points[3 * i + 2] - points[3 * before + 2])));
  return max(apart.x, max(apart.y, apart.z)) < params.nearby;
}
#endif

void run(RESOURCES, ivec3 id) {
  int i = params.first + id.x;
  if (i >= params.end) return;
  Location at = location_of(PASS, i);
  if (!at.inside) {
    results[i] = splat4(from_bits(0x7fc00000u));
    return;
  }
  uvec4 record = record_of(at, params.bin_shift, i);
#if BINNED
  if (!follows_a_neighbour(PASS, i)) {
    int bin = bin_of(at.cell, params.bin_shift, params.bin_counts);
    int place = int(atomic_add_to(bin_sizes, bin, 1u));
    if (place < params.bin_capacity) {
      records[bin * params.bin_capacity + place] = record;
      return;
    }
  }
#endif
  // The record's fraction, so that a result does not depend on whether its bin was full.
  results[i] =
      per_world_unit(params.world_gradient, sample_field(PASS, xyz(params.size), at.cell, fraction_of(record)));
}
