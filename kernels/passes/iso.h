// The first iso-surface on one stretch of each ray, as a solid. It goes cell by cell, so the step does not matter.
#include "core/knots.h"
#include "core/overlay.h"
#include "core/roots.h"
#include "core/shading.h"
#include "core/skipping.h"
#include "core/stretch.h"
#include "core/volume.h"

// The levels next below and above `value`. All three are the spline's.
FUNCTION vec2 bracket_of(RESOURCES, float value) {
  vec2 bracket = vec2(-3e38f, 3e38f);
  for (int i = 0; i < params.level_count; ++i) {
    float level = to_spline(FILTER, extras[params.level_start + i].x);
    bracket = level <= value ? vec2(max(bracket.x, level), bracket.y) : vec2(bracket.x, min(bracket.y, level));
  }
  return bracket;
}

FUNCTION vec3 surface_colour(RESOURCES, vec3 voxel, float level) {
  if (OVERLAY != 0) {
    float painted = overlay_at(PASS, map_point(params.overlay.from_voxel, voxel)).w;
    if (!is_nan(painted)) return xyz(colour_at(PASS, params.overlay_medium, painted));
  }
  return xyz(colour_at(PASS, params.medium, level));
}

FUNCTION void run(RESOURCES, ivec3 id) {
  int x = params.area.x + id.x;
  int y = params.area.y + id.y;
  if (!in_area(params.area, x, y)) return;
  int pixel = y * params.tile.z + x;
  int depth_index = layer_index(params.tile, LAYER_SOLID_DEPTH, pixel);
  Stretch stretch = stretch_of(PASS, x, y);
  float end = min(stretch.end, from_bits(layers[depth_index]) - stretch.depth);
  Walk walk = walk_of(map_ray(params.volume.from_voxel, stretch.ray));

  int cells = 0;
  float occupied_until = -1.0f;
  bool bracketed = false;
  vec2 bracket = vec2(0.0f, 0.0f);
  vec2 hit = vec2(FAR, 0.0f);  // (t, level)
  float t = stretch.start;
  while (t < end && hit.x == FAR) {
    // The search for the root stands outside this loop, so that the items of a group do it together.
    Polynomial along;
    float leave = t;
    bool crosses = false;
    while (t < end) {
      if (SKIP != 0 && t >= occupied_until) {
        vec2 occupied = next_occupied(PASS, walk, t, end);
        if (HOLES != 0 && occupied.x > t) bracketed = false;
        t = occupied.x;
        occupied_until = occupied.y - 1e-3f;
        if (t >= end) break;
      }
      vec3 ahead = just_ahead(walk, params.volume.size, t);
      vec3 corner = floor(ahead);
      // Missing data begins half way through a cell.
      float side = HOLES != 0 ? 0.5f : 1.0f;
      leave = min(leave_cube(walk, (floor(ahead * (1.0f / side)) + splat3(0.5f)) * side, 0.5f * side, t), end);
      Taps taps = load_taps(PASS, xyz(params.volume.size), to_ivec3(corner));
      along = along_segment(SMOOTH_FILTER, taps, point_at(walk.ray, t) - corner, point_at(walk.ray, leave) - corner);
      ++cells;
      if (HOLES != 0 && is_missing(taps, ahead - corner)) {
        bracketed = false;
      } else {
        if (!bracketed) bracket = bracket_of(PASS, along.points[0]);
        bracketed = true;
        crosses = !stays_within(hull(along), bracket);
        if (crosses) break;
      }
      t = leave;
    }
    if (!crosses) break;
    vec2 root = first_exit(along, bracket);
    if (root.x <= 1.0f) hit = vec2(mix(t, leave, root.x), from_spline(FILTER, root.y));
    t = leave;
  }

  count_samples(PASS, pixel, cells);
  if (hit.x == FAR) return;
  vec4 field = volume_as(PASS, SMOOTH_FILTER, point_at(walk.ray, hit.x));
  float cosine = is_hole(field.w) ? EVEN_FACING : facing(params.volume, field, walk.ray.direction).x;
  vec3 colour = surface_colour(PASS, point_at(stretch.ray, hit.x), hit.y);
  layers[depth_index] = bits_of(max(stretch.depth + hit.x, 0.0f));
  layers[layer_index(params.tile, LAYER_SOLID_COLOUR, pixel)] = pack_colour(headlight(colour, cosine));
}
