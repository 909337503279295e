// From a position to a cell and a fraction. All that cancels is done in `real`, so a far origin loses nothing.
#pragma once

#include "params/points.h"

// In voxels: a point that rounding has put this far beyond a wall is on it.
#define WALL_TOLERANCE 1e-6f

STRUCT(Location) {
  real3 fraction;
  vec3 t;  // the same, rounded
  ivec3 cell;
  bool inside;  // if not, `cell` must not be read from
};

FUNCTION Location locate(Placement place, real x, real y, real z) {
  real3 index =
      place.by_x * (x - place.origin.x) + place.by_y * (y - place.origin.y) + place.by_z * (z - place.origin.z);
  real3 wrapped = index - place.period * floor(index * place.inverse_period);
  real3 kept = min(max(wrapped, place.low), place.high);
  real3 whole = floor(kept);
  vec3 beyond = to_vec3((wrapped - kept) * place.walls);
  float squared = dot(beyond, beyond);

  Location at;
  at.fraction = kept - whole;
  at.t = to_vec3(at.fraction);
  at.cell = to_ivec3(whole);
  at.inside = !is_nan(squared) && squared <= WALL_TOLERANCE * WALL_TOLERANCE;
  return at;
}

// Both are vec4(gradient, value).
FUNCTION vec4 per_world_unit(Covector to_world, vec4 per_voxel) {
  vec4 gradient = to_world.by_x * per_voxel.x + to_world.by_y * per_voxel.y + to_world.by_z * per_voxel.z;
  return join(xyz(gradient), per_voxel.w);
}
