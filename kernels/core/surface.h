// Where a ray crosses a layer's levels. It goes cell by cell, so the step does not matter.
#pragma once

#include "core/knots.h"
#include "core/roots.h"
#include "core/shading.h"
#include "core/skipping.h"
#include "core/volume.h"

STRUCT(Crossing) {
  float t;      // FAR for none
  float level;  // the spline's value
  bool rising;
  int cells;  // that the search went through
};

// Labels have their surfaces where the trilinear field has them.
FUNCTION int surface_filter(int kind) { return min(kind, FILTER_LINEAR); }

// The levels next below and above `value`. All three are the spline's.
FUNCTION vec2 bracket_of(RESOURCES, Medium levels, int kind, float value) {
  vec2 bracket = vec2(-3e38f, 3e38f);
  for (int i = 0; i < levels.knot_count; ++i) {
    float level = to_spline(kind, knot_value(PASS, levels, i));
    bracket = level <= value ? vec2(max(bracket.x, level), bracket.y) : vec2(bracket.x, min(bracket.y, level));
  }
  return bracket;
}

// With the opacity of one crossing.
FUNCTION vec4 level_colour(RESOURCES, Medium levels, int kind, float level) {
  int nearest = 0;
  for (int i = 1; i < levels.knot_count; ++i) {
    float between =
        0.5f * (to_spline(kind, knot_value(PASS, levels, i - 1)) + to_spline(kind, knot_value(PASS, levels, i)));
    if (level > between) nearest = i;
  }
  return knot_colour(PASS, levels, nearest);
}

// The first from t to `end`. The layer's knots are its levels.
FUNCTION Crossing next_crossing(RESOURCES, LayerParams layer, int kind, Walk walk, float t, float end) {
  Grid space = layer.grid;
  Crossing hit;
  hit.t = FAR;
  hit.level = 0.0f;
  hit.rising = false;
  hit.cells = 0;
  float occupied_until = skips(space) ? -1.0f : FAR;
  bool bracketed = false;
  vec2 bracket = vec2(0.0f, 0.0f);
  while (t < end && hit.t == FAR) {
    // The search for the root stands outside this loop, so that the items of a group do it together.
    Polynomial along;
    float leave = t;
    bool crosses = false;
    while (t < end) {
      if (SKIP != 0 && t >= occupied_until) {
        vec2 occupied = next_occupied(PASS, layer, true, true, walk, t, end);
        if (HOLES != 0 && occupied.x > t) bracketed = false;
        t = occupied.x;
        occupied_until = occupied.y - 1e-3f;
        if (t >= end) break;
      }
      vec3 ahead = just_ahead(walk, space, t);
      vec3 corner = floor(ahead);
      // Missing data begins half way through a cell.
      float side = HOLES != 0 ? 0.5f : 1.0f;
      leave = min(leave_cube(walk, (floor(ahead * (1.0f / side)) + splat3(0.5f)) * side, 0.5f * side, t), end);
      Taps taps = taps_at(PASS, space, corner);
      along = along_segment(kind, taps, point_at(walk.ray, t) - corner, point_at(walk.ray, leave) - corner);
      ++hit.cells;
      if (HOLES != 0 && is_missing(taps, ahead - corner)) {
        bracketed = false;
      } else {
        if (!bracketed) bracket = bracket_of(PASS, layer.medium, kind, along.points[0]);
        bracketed = true;
        crosses = !stays_within(hull(along), bracket);
        if (crosses) break;
      }
      t = leave;
    }
    if (!crosses) break;
    vec2 root = first_exit(along, bracket);
    if (root.x <= 1.0f) {
      hit.t = mix(t, leave, root.x);
      hit.level = root.y;
      hit.rising = root.y == bracket.y;
    }
    t = leave;
  }
  return hit;
}

FUNCTION vec3 lit_surface(RESOURCES, Grid space, int kind, Ray ray, float t, vec3 colour) {
  vec4 field = field_at(PASS, space, kind, point_at(ray, t));
  return headlight(colour, is_hole(field.w) ? EVEN_FACING : facing(space, field, ray.direction).x);
}
