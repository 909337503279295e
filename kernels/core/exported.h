#include "core/sampler.h"

// The exported grid is in C order, so the sampler's fastest axis is the user's z.

FUNCTION int wrap_cell(int cell, int count) {
  if (cell >= 0 && cell < count) return cell;
  return cell >= 0 ? cell % count : count - 1 - (-1 - cell) % count;
}

FUNCTION bool within_walls(bool periodic, int cell, float t, int count) {
  return periodic || (cell >= 0 && cell < count - 1) || (cell == -1 && t >= 0.5f) || (cell == count - 1 && t <= 0.5f);
}

FUNCTION vec4 sample_cell(USER_GRID ivec3 dims, ivec3 cell, vec3 fraction) {
  vec3 whole = floor(fraction);
  vec3 t = fraction - whole;
  ivec3 at = cell + to_ivec3(whole);
  at = ivec3(PERIODIC_X != 0 ? wrap_cell(at.x, dims.x) : at.x, PERIODIC_Y != 0 ? wrap_cell(at.y, dims.y) : at.y,
             PERIODIC_Z != 0 ? wrap_cell(at.z, dims.z) : at.z);
  bool inside = within_walls(PERIODIC_X != 0, at.x, t.x, dims.x) && within_walls(PERIODIC_Y != 0, at.y, t.y, dims.y) &&
                within_walls(PERIODIC_Z != 0, at.z, t.z, dims.z);
  if (!inside || is_nan(t.x + t.y + t.z)) return no_field();
  vec4 field =
      sample_field(PASS, ivec3(dims.z, dims.y, dims.x) + 2 * PADDING, ivec3(at.z, at.y, at.x), vec3(t.z, t.y, t.x));
  return vec4(field.z, field.y, field.x, field.w);
}

FUNCTION vec4 sample(USER_GRID ivec3 dims, vec3 index) { return sample_cell(USER_PASS dims, ivec3(0, 0, 0), index); }
