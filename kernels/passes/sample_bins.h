// One item for each place in each bin that sample_points.h has filled.
#include "core/bins.h"
#include "core/sampler.h"

void run(RESOURCES, ivec3 id) {
  int i = params.first + id.x;
  if (i >= params.end) return;
  int bin = i / params.bin_capacity;
  if (i - bin * params.bin_capacity >= int(bin_sizes[bin])) return;
  uvec4 record = records[i];
  ivec3 cell = cell_of(record, bin, params.bin_shift, params.bin_counts);
  results[int(record.w)] =
      per_world_unit(params.world_gradient, sample_field(PASS, xyz(params.size), cell, fraction_of(record)));
}
