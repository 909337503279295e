// The stretch of a pixel's ray that one pass marches, and the count of its samples.
#pragma once

#include "core/ray.h"

// A ray in voxels whose samples fall on whole t, and on `start` and `end`. Passes that split a ray share this lattice.
STRUCT(Stretch) {
  Ray ray;
  float start, end;
  bool follows;  // another stretch of the same ray
  float depth;   // of t = 0, along the view ray
  float face;    // as from `facing`, of the cut through which the ray enters; negative for none
  vec2 kept;     // from and to where the cuts leave the ray
};

// A plane's normal is scaled to give the cosine. The highlight is left out, since it would wash out the colours.
FUNCTION float face_of(vec4 plane, Ray ray) { return 0.55f - 0.3f * dot(xyz(plane), ray.direction); }

// (where the ray leaves the corner that is cut away, the face there). The eye is in that corner, so no ray enters it.
FUNCTION vec2 leave_cutaway(RESOURCES, Ray ray, float end) {
  vec2 first = vec2(end, -1.0f);
  for (int i = 0; i < 3; ++i) {
    vec4 plane = extras[params.clip_start + params.clip_count + i];
    float approach = dot(xyz(plane), ray.direction);
    float margin = plane.w - dot(xyz(plane), ray.origin);
    float crossing = approach < -1e-6f ? margin / approach : margin >= 0.0f ? -FAR : FAR;
    if (crossing < first.x) first = vec2(crossing, face_of(plane, ray));
  }
  return first;
}

FUNCTION Stretch whole_stretch(RESOURCES, int x, int y) {
  Ray ray = map_ray(params.view.voxel_from_view, view_ray(params.view, params.tile, x, y));
  vec2 whole = cross_box(ray, xyz(params.whole_low), xyz(params.whole_high));
  whole.x = max(whole.x, 0.0f);
  Stretch stretch;
  stretch.face = -1.0f;
  vec2 kept = whole;
  for (int i = 0; i < params.clip_count; ++i) {
    vec4 plane = extras[params.clip_start + i];
    vec2 crossing = cross_plane(ray, plane);
    if (crossing.y < 0.0f && crossing.x > kept.x - 1e-2f) stretch.face = face_of(plane, ray);
    kept = inside_of(kept, crossing);
  }
  if (params.has_cutaway != 0) {
    vec2 leaving = leave_cutaway(PASS, ray, kept.y);
    if (leaving.x > kept.x - 1e-2f) stretch.face = leaving.y;
    kept.x = max(kept.x, leaving.x);
  }
  if (params.spares == 0) whole = kept;
  stretch.depth = whole.x - params.view.jitter;
  stretch.start = whole.x - stretch.depth;
  stretch.end = whole.y - stretch.depth;
  stretch.kept = vec2(kept.x - stretch.depth, kept.y - stretch.depth);
  stretch.follows = false;
  stretch.ray.origin = point_at(ray, stretch.depth);
  stretch.ray.direction = ray.direction;
  return stretch;
}

// With PAGED each ray has its own, from passes/reach.h. It then counts as marched.
FUNCTION Stretch stretch_of(RESOURCES, int x, int y) {
  vec2 part = vec2(params.first_step, params.last_step);
  if (PAGED != 0) {
    int pixel = y * params.tile.z + x;
    int from_index = plane_index(params.tile, params.reach_plane, pixel);
    part =
        vec2(from_bits(planes[from_index]), from_bits(planes[plane_index(params.tile, params.reach_plane + 1, pixel)]));
    planes[from_index] = bits_of(max(part.x, part.y));
    if (part.y <= part.x) part.y = -FAR;
  }
  Stretch stretch = whole_stretch(PASS, x, y);
  stretch.start = max(stretch.start, part.x);
  stretch.end = min(stretch.end, part.y);
  stretch.follows = part.x > 0.0f;
  return stretch;
}

FUNCTION Stretch within_grid(Stretch stretch, Grid space) {
  Ray own = map_ray(space.from_voxel, stretch.ray);
  vec2 part = cross_box(own, xyz(space.low), xyz(space.high));
  if (space.spared != 0) {
    stretch.face = -1.0f;
  } else {
    part = vec2(max(part.x, stretch.kept.x), min(part.y, stretch.kept.y));
  }
  stretch.start = max(stretch.start, part.x);
  stretch.end = min(stretch.end, part.y);

  // With both ends near the grid's box, every point between has its taps in the grid, and samples need no clamp.
  vec3 first = point_at(own, stretch.start);
  vec3 last = point_at(own, stretch.end);
  vec3 stray = absolute(into_grid(space, first) - first) + absolute(into_grid(space, last) - last);
  if (!(stray.x + stray.y + stray.z < 0.25f)) stretch.end = -FAR;
  return stretch;
}

FUNCTION Stretch before_solid(RESOURCES, Stretch stretch, int pixel) {
  if (params.has_solids == 0) return stretch;
  stretch.end = min(stretch.end, from_bits(planes[plane_index(params.tile, PLANE_SOLID_DEPTH, pixel)]) - stretch.depth);
  return stretch;
}

// A macro, since passes that only follow rays have no `counts`.
#define COUNT_SAMPLES(pixel, samples) \
  if ((samples) > 0) atomic_add_to(counts, (pixel) & (COUNTERS - 1), uint(samples))
