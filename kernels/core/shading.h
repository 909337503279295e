// The headlight. `field` is vec4(gradient per index, value), and `direction` is the ray's step in the same indices.
#pragma once

#include "core/ray.h"

// (|normal . ray|, the scaled gradient's length). Where the field is flat there is no normal, and both are 0.
FUNCTION vec2 facing(Grid space, vec4 field, vec3 direction) {
  vec3 gradient = map_direction(space.metric, xyz(field));
  float squared = dot(gradient, gradient);
  float noise = field.w * space.noise;
  float inverse = squared > noise * noise + 1e-36f ? inverse_sqrt(squared) : 0.0f;
  float cosine = min(absolute(dot(xyz(field), direction * space.value_scale)) * inverse, 1.0f);
  return vec2(cosine, squared * inverse);
}

// What stands for |normal . ray| in the studio where a normal means little: in even matter, and on a cut face.
#define EVEN_FACING 0.8f

FUNCTION vec3 headlight(vec3 colour, float cosine) {
  float squared = cosine * cosine;
  float fifth = squared * squared * cosine;
  float tenth = fifth * fifth;
  // In the studio, shadows give the form, and a highlight that follows the eye would wash it out.
  if (SHADING == SHADING_STUDIO) return colour * (0.55f + 0.4f * cosine) + splat3(0.1f * tenth * tenth);
  return SHADING == SHADING_OFF ? colour : colour * (0.2f + 0.7f * cosine) + splat3(0.3f * tenth * tenth);
}
