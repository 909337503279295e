// The sampler that draws the pictures and finds the forces.
#include "core/sampler.h"

FUNCTION vec4 take(RESOURCES, vec3 point, int k) {
  vec3 cell = floor(point);
  if (RANDOM != 0) return sample_scattered(PASS, FILTER, xyz(params.size), to_ivec3(cell), point - cell);
  return sample_field(PASS, xyz(params.size), to_ivec3(cell), point - cell);
}

#include "lab/walk.h"
