// The sampler that draws the pictures and finds the forces.
#include "core/sampler.h"

FUNCTION vec4 take(RESOURCES, vec3 point, int k) {
  vec3 cell = floor(point);
  return sample_field(PASS, xyz(params.size), to_ivec3(cell), point - cell);
}

#include "lab/walk.h"
