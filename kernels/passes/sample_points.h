// One item for each point. With BINNED, most results are already among the records, and are only fetched.
#include "core/point_input.h"
#include "core/sampler.h"

FUNCTION vec4 result_of(RESOURCES, int i) {
#if BINNED
  int place = places[i - params.first_binned];
  if (place != NOT_BINNED) return records[place];
#endif
  Location at = location_of(PASS, i);
  if (!at.inside) return no_field();
  return per_world_unit(params.world_gradient, sample_scattered(PASS, FILTER, xyz(params.size), at.cell, at.t));
}

void run(RESOURCES, ivec3 id) {
  int i = params.first + id.x;
  if (i < params.end)
    results[i] = result_of(PASS, i) * params.value_scale + vec4(0.0f, 0.0f, 0.0f, params.value_offset);
}
