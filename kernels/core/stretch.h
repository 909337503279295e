// The stretch of a pixel's ray that one pass marches, and the count of its samples.
#pragma once

#include "core/ray.h"

// (enter, leave); the ray misses where enter >= leave.
FUNCTION vec2 cross_box(Ray ray, vec3 low, vec3 high) {
  vec3 inverse = reciprocals(ray.direction);
  vec3 a = (low - ray.origin) * inverse;
  vec3 b = (high - ray.origin) * inverse;
  return vec2(largest(min(a, b)), smallest(max(a, b)));
}

// A ray in voxels whose samples fall on whole t, and on `start` and `end`. Passes that split a ray share this lattice.
STRUCT(Stretch) {
  Ray ray;
  float start, end;
  float depth;  // of t = 0, along the view ray
};

FUNCTION Stretch stretch_of(RESOURCES, int x, int y) {
  Ray ray = map_ray(params.view.voxel_from_view, view_ray(params.view, params.tile, x, y));
  vec2 whole = cross_box(ray, xyz(params.whole_low), xyz(params.whole_high));
  whole.x = max(whole.x, 0.0f);
  for (int i = 0; i < params.clip_count; ++i) {
    vec4 plane = extras[params.clip_start + i];
    float approach = reciprocal(dot(xyz(plane), ray.direction));
    float crossing = (plane.w - dot(xyz(plane), ray.origin)) * approach;
    if (approach > 0.0f) {
      whole.y = min(whole.y, crossing);
    } else {
      whole.x = max(whole.x, crossing);
    }
  }
  vec2 part = cross_box(ray, xyz(params.low), xyz(params.high));

  Stretch stretch;
  stretch.depth = whole.x - params.view.jitter;
  stretch.start = max(max(whole.x, part.x) - stretch.depth, params.first_step);
  stretch.end = min(min(whole.y, part.y) - stretch.depth, params.last_step);
  stretch.ray.origin = point_at(ray, stretch.depth);
  stretch.ray.direction = ray.direction;

  // With both ends near the brick's box, every point between has its taps in the grid, and samples need no clamp.
  Ray in_brick = map_ray(params.volume.from_voxel, stretch.ray);
  vec3 first = point_at(in_brick, stretch.start);
  vec3 last = point_at(in_brick, stretch.end);
  vec3 stray =
      absolute(into_box(params.volume.size, first) - first) + absolute(into_box(params.volume.size, last) - last);
  if (!(stray.x + stray.y + stray.z < 0.25f)) stretch.end = -FAR;
  return stretch;
}

FUNCTION void count_samples(RESOURCES, int pixel, int samples) {
  if (samples > 0) atomic_add_to(counts, pixel & (COUNTERS - 1), uint(samples));
}
