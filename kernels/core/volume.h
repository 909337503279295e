// The main volume's brick, at a point in the brick's own indices.
#pragma once

#include "core/ray.h"
#include "core/sampler.h"

// Labels have no gradient, so the trilinear one lights them.
#define SMOOTH_FILTER (FILTER == FILTER_NEAREST ? FILTER_LINEAR : FILTER)

FUNCTION vec4 volume_as(RESOURCES, int kind, vec3 p) {
  vec3 inside = into_box(params.volume.size, p);
  vec3 corner = floor(inside);
  return sample_as(PASS, kind, xyz(params.volume.size), to_ivec3(corner), inside - corner);
}

FUNCTION vec4 volume_at(RESOURCES, vec3 p) { return volume_as(PASS, FILTER, p); }
FUNCTION bool is_hole(float value) { return HOLES != 0 && is_nan(value); }
