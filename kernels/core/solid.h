// Spheres, and cylinders with flat ends. In `solids` each is vec4(start, radius) and vec4(axis, colour): the start and
// the axis in voxels, the radius in steps or, if negative, in pixels, and the colour's three bytes as a whole number.
#pragma once

#include "core/ray.h"

// In view space, or in the path tracer's.
STRUCT(Solid) {
  vec3 start;
  vec3 direction;  // of length 1; 0 for a sphere
  float span;      // the axis's length
  float radius;
};

// (the outward normal, the depth) where a ray of length 1 enters. The depth is negative where it does not.
FUNCTION vec4 enter_solid(Solid solid, Ray ray) {
  // Across the axis, a cylinder is a circle. Starting from the ray's closest point keeps the digits that matter.
  float to_start = dot(solid.start - ray.origin, ray.direction);
  vec3 from = point_at(ray, to_start) - solid.start;
  float height = dot(from, solid.direction);
  float climb = dot(ray.direction, solid.direction);
  vec3 across = ray.direction - solid.direction * climb;
  float inverse = 1.0f / max(dot(across, across), 1e-12f);
  float closest = -dot(from - solid.direction * height, across) * inverse;
  vec3 miss = from - solid.direction * height + across * closest;
  float inside = solid.radius * solid.radius - dot(miss, miss);
  if (!(inside > 0.0f)) return splat4(-1.0f);
  float chord = sqrt(inside * inverse);
  vec4 side = join((miss - across * chord) * (1.0f / solid.radius), to_start + closest - chord);
  if (solid.span == 0.0f) return side;

  float to_bottom = -height * reciprocal(climb);
  float to_top = (solid.span - height) * reciprocal(climb);
  float to_end = min(to_bottom, to_top);
  if (max(to_end, closest - chord) > min(max(to_bottom, to_top), closest + chord)) return splat4(-1.0f);
  return to_end > closest - chord ? join(solid.direction * (climb > 0.0f ? -1.0f : 1.0f), to_start + to_end) : side;
}
