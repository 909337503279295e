// The first iso-surface on one stretch of each ray, as a solid. It goes cell by cell, so the step does not matter.
#include "core/knots.h"
#include "core/overlay.h"
#include "core/roots.h"
#include "core/shading.h"
#include "core/skipping.h"
#include "core/stretch.h"
#include "core/volume.h"

// The levels next below and above `value`.
FUNCTION vec2 bracket_of(RESOURCES, float value) {
  vec2 bracket = vec2(-3e38f, 3e38f);
  for (int i = 0; i < params.level_count; ++i) {
    float level = extras[params.level_start + i].x;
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
        t = occupied.x;
        occupied_until = occupied.y - 1e-3f;
        if (t >= end) break;
      }
      vec3 corner = floor(just_ahead(walk, params.volume.size, t));
      leave = min(leave_cube(walk, corner + splat3(0.5f), 0.5f, t), end);
      along = along_segment(SMOOTH_FILTER, load_taps(PASS, xyz(params.volume.size), to_ivec3(corner)),
                            point_at(walk.ray, t) - corner, point_at(walk.ray, leave) - corner);
      ++cells;
      if (is_hole(along.points[0])) {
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
    if (root.x <= 1.0f) hit = vec2(mix(t, leave, root.x), root.y);
    t = leave;
  }

  count_samples(PASS, pixel, cells);
  if (hit.x == FAR) return;
  vec4 field = volume_as(PASS, SMOOTH_FILTER, point_at(walk.ray, hit.x));
  vec3 colour = surface_colour(PASS, point_at(stretch.ray, hit.x), hit.y);
  layers[depth_index] = bits_of(max(stretch.depth + hit.x, 0.0f));
  layers[layer_index(params.tile, LAYER_SOLID_COLOUR, pixel)] =
      pack_colour(headlight(colour, facing(params.volume, field, walk.ray.direction).x));
}
