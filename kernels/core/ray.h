// Rays, boxes and pixels.
#pragma once

#include "core/extremes.h"

#define FAR 1e30f
// What lies behind this opacity is about one part in 255 of the pixel.
#define OPAQUE 0.996f

STRUCT(Ray) { vec3 origin, direction; };

FUNCTION vec3 map_direction(Affine m, vec3 v) { return vec3(dot(xyz(m.x), v), dot(xyz(m.y), v), dot(xyz(m.z), v)); }
FUNCTION vec3 map_point(Affine m, vec3 p) { return map_direction(m, p) + vec3(m.x.w, m.y.w, m.z.w); }
FUNCTION vec3 point_at(Ray ray, float t) { return ray.origin + ray.direction * t; }

FUNCTION Ray map_ray(Affine m, Ray ray) {
  Ray mapped;
  mapped.origin = map_point(m, ray.origin);
  mapped.direction = map_direction(m, ray.direction);
  return mapped;
}

FUNCTION float reciprocal(float v) { return 1.0f / (absolute(v) < 1e-20f ? 1e-20f : v); }
FUNCTION vec3 reciprocals(vec3 v) { return vec3(reciprocal(v.x), reciprocal(v.y), reciprocal(v.z)); }

// (enter, leave); the ray misses where enter >= leave.
FUNCTION vec2 cross_box(Ray ray, vec3 low, vec3 high) {
  vec3 inverse = reciprocals(ray.direction);
  vec3 a = (low - ray.origin) * inverse;
  vec3 b = (high - ray.origin) * inverse;
  return vec2(largest(min(a, b)), smallest(max(a, b)));
}

// (t where the ray crosses a plane, a number that is positive if it leaves the side dot(plane, p) <= w there).
FUNCTION vec2 cross_plane(Ray ray, vec4 plane) {
  float approach = reciprocal(dot(xyz(plane), ray.direction));
  return vec2((plane.w - dot(xyz(plane), ray.origin)) * approach, approach);
}

// What lies on the inner side of that crossing.
FUNCTION vec2 inside_of(vec2 part, vec2 crossing) {
  return crossing.y > 0.0f ? vec2(part.x, min(part.y, crossing.x)) : vec2(max(part.x, crossing.x), part.y);
}

FUNCTION bool in_area(ivec4 area, int x, int y) { return x >= area.x && y >= area.y && x < area.z && y < area.w; }
FUNCTION int plane_index(ivec4 tile, int plane, int pixel) { return plane * tile.z * tile.w + pixel; }

// The row of `area` that an item takes. Work-groups start in the middle, so that the last to run have little to do.
FUNCTION int pixel_row(ivec4 area, int item) {
  int group = item / GROUP_Y;
  int halfway = (area.w - area.y + GROUP_Y - 1) / GROUP_Y / 2;
  return area.y + (halfway + ((group & 1) == 0 ? group / 2 : -1 - group / 2)) * GROUP_Y + item % GROUP_Y;
}

// In view space, for a pixel of the tile.
FUNCTION Ray view_ray(View view, ivec4 tile, int x, int y) {
  float u = view.screen.x + view.screen.z * float(tile.x + x);
  float v = view.screen.y + view.screen.w * float(tile.y + y);
  vec3 ahead = vec3(u * view.perspective, v * view.perspective, 1.0f);
  Ray ray;
  ray.origin = vec3(u * view.spread, v * view.spread, 0.0f);
  ray.direction = ahead * (1.0f / sqrt(dot(ahead, ahead)));
  return ray;
}

// Where the box of the padded grid `size` ends, in its volume's indices. It starts at -0.5.
FUNCTION vec3 box_high(ivec4 size) { return to_vec3(xyz(size)) - splat3(4.5f); }
FUNCTION vec3 into_box(ivec4 size, vec3 p) { return min(max(p, splat3(-0.5f)), box_high(size)); }

// The same for a grid that may be drawn beyond its own period.
FUNCTION vec3 into_grid(Grid space, vec3 p) {
  return WRAPS != 0 ? min(max(p, xyz(space.low)), xyz(space.high)) : into_box(space.size, p);
}

FUNCTION uint pack_colour(vec3 colour) {
  ivec3 bytes = to_ivec3(min(max(colour, splat3(0.0f)), splat3(1.0f)) * 255.0f + splat3(0.5f));
  return uint(bytes.x + bytes.y * 256 + bytes.z * 65536);
}

FUNCTION vec3 unpack_colour(uint word) {
  return vec3(float(word & 255u), float((word >> 8) & 255u), float((word >> 16) & 255u)) * (1.0f / 255.0f);
}
