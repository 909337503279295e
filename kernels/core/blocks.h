// Stepping a ray through cells, and through blocks of BLOCK^3 cells. Block 0 starts at cell -1.
#pragma once

#include "core/cells.h"
#include "core/ray.h"
#include "core/taps.h"

// A ray in a grid's indices, with what every step needs of it.
STRUCT(Walk) {
  Ray ray;
  vec3 inverse;
  vec3 side;  // +1 or -1, the way that it goes along each axis
};

FUNCTION Walk walk_of(Ray ray) {
  Walk walk;
  walk.ray = ray;
  walk.inverse = reciprocals(ray.direction);
  walk.side = sign(walk.inverse);
  return walk;
}

// A point a little ahead on every axis: on a face, it lies in the cell that the ray enters.
FUNCTION vec3 just_ahead(Walk walk, Grid space, float t) {
  return into_grid(space, point_at(walk.ray, t) + walk.side * 1e-3f);
}

// Where the ray leaves the cube about `centre`. It is always past t, whatever the rounding.
FUNCTION float leave_cube(Walk walk, vec3 centre, float radius, float t) {
  return max(smallest((centre + walk.side * radius - walk.ray.origin) * walk.inverse), t * 1.000001f + 1e-4f);
}

FUNCTION float in_period(float place, float period) {
  return period > 0.0f ? place - period * floor(place / period) : place;
}

FUNCTION vec3 in_first_period(Grid space, vec3 p) {
  return vec3(in_period(p.x, space.period.x), in_period(p.y, space.period.y), in_period(p.z, space.period.z));
}

// A block's range of values, from its spline's.
FUNCTION vec2 value_range(int kind, vec2 range) { return vec2(from_spline(kind, range.x), from_spline(kind, range.y)); }

FUNCTION int block_index(ivec4 blocks, ivec3 block) { return (block.z * blocks.y + block.y) * blocks.x + block.x; }

// In a distance map, of the word that has a bit for this cell of the block `index`.
FUNCTION int mask_index(ivec4 blocks, int index, int number) {
  return blocks.w + blocks.x * blocks.y * blocks.z + 2 * index + (number >> 5);
}
