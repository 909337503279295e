// One item for each place in each bin. The result replaces the record that bin_points.h made: writing it straight to
// its point would touch memory at random, which costs more than the sampling.
#include "core/locate.h"
#include "core/sampler.h"

void run(RESOURCES, ivec3 id) {
  int i = params.first + id.x;
  if (i >= params.end) return;
  int bin = i / params.bin_capacity;
  if (i - bin * params.bin_capacity >= int(bin_sizes[bin])) return;
  uvec4 record = records[i];
  int row = int(record.w) / params.size.x;
  int plane = row / params.size.y;
  ivec3 cell = ivec3(int(record.w) - row * params.size.x, row - plane * params.size.y, plane) - 1;
  vec3 t = vec3(from_bits(record.x), from_bits(record.y), from_bits(record.z));
  vec4 result = per_world_unit(params.world_gradient, sample_field(PASS, xyz(params.size), cell, t));
  records[i] = uvec4(bits_of(result.x), bits_of(result.y), bits_of(result.z), bits_of(result.w));
}
