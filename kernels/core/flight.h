// One straight flight of a path. Each layer is tracked in turn, as far as the nearest collision so far, which gives the
// same odds as tracking their sum. Tentative collisions come at the rate of each block's majorant, and are real in the
// ratio of the extinction to it.
#pragma once

#include "core/majorants.h"
#include "core/page_reports.h"
#include "core/random.h"
#include "core/rows.h"
#include "core/surface.h"

// The rows below MEDIA are media, and the rest of the LAYERS are surfaces.
#if POOLED
#define LAYER_IN(row) layer_table[row]
#else
#define LAYER_IN(row) params.layer
#endif

#define NO_HIT (-1)

STRUCT(Flight) {
  Ray ray;
  int row;      // LAYERS once all are tracked
  float t;      // how far that row is
  float depth;  // the optical depth to the next tentative collision
  float end;    // of the nearest real one
  int hit;      // its row; or LAYERS and a solid's word
  float value;  // of the field there
  uint random;
};

// What follows from a flight and its row.
STRUCT(Course) {
  Walk walk;  // in the layer's indices
  float start, stop;
  vec2 gap;  // from and to where it crosses the cutaway
};

FUNCTION float random_depth(uint state) { return -fast_log2(1.0f - unit_float(scrambled(state))); }

FUNCTION Course course_of(RESOURCES, Flight flight) {
  Grid space = LAYER_IN(flight.row).grid;
  Course course;
  course.walk = walk_of(map_ray(space.from_voxel, flight.ray));
  course.gap = vec2(FAR, FAR);
  vec2 part = cross_box(course.walk.ray, xyz(space.low), xyz(space.high));
  if (CUTS != 0 && space.spared == 0) {
    for (int i = 0; i < params.clip_count; ++i)
      part = inside_of(part, cross_plane(flight.ray, extras[params.clip_start + i]));
    vec2 gap = vec2(-FAR, FAR);
    for (int i = 0; i < 3 * params.has_cutaway; ++i)
      gap = inside_of(gap, cross_plane(flight.ray, -extras[params.clip_start + params.clip_count + i]));
    if (params.has_cutaway != 0 && gap.x < gap.y) course.gap = gap;
  }
  course.start = part.x;
  course.stop = min(part.y, flight.end);
  return course;
}

// (the majorant, where the ray leaves the cube for which that holds). For surfaces it is 1 where there may be one.
FUNCTION vec2 cube_ahead(RESOURCES, LayerParams layer, bool surfaces, Walk walk, float t) {
  Grid space = layer.grid;
  vec3 ahead = point_at(walk.ray, t) + walk.side * 1e-3f;
  vec3 p = into_box(space.size, WRAPS != 0 ? in_first_period(space, ahead) : ahead);
#if PAGED
  Cube cube = cube_at(PASS, space, p);
  vec2 values = value_range(layer.filter_kind, cube.range);
  float majorant = !surfaces                                                  ? majorant_of(PASS, layer, cube.range)
                   : has_level_within(PASS, layer.medium, values.x, values.y) ? 1.0f
                                                                              : 0.0f;
#else
  // Counted from cell -1.
  ivec3 block = to_ivec3(p + splat3(1.0f)) >> BLOCK_BITS;
  int word = block_map[space.blocks.w + block_index(space.blocks, block)];
  bool empty = word > 0 && word < 256;
  float majorant = empty ? 0.0f : surfaces ? 1.0f : from_bits(uint(word));
  Cube cube;
  cube.centre = to_vec3(block * BLOCK) + splat3(0.5f * float(BLOCK) - 1.0f);
  cube.radius = float((empty ? word : 1) * BLOCK) - 0.5f * float(BLOCK);
#endif
  vec3 face = cube.centre + walk.side * cube.radius;
  if (WRAPS != 0) {
    // A cube ends with its period.
    vec3 open = (splat3(1.0f) - min(xyz(space.period), splat3(1.0f))) * FAR;
    face = min(max(face, -open), xyz(space.period) + open) + (ahead - in_first_period(space, ahead));
  }
  return vec2(majorant, max(smallest((face - walk.ray.origin) * walk.inverse), t * 1.000001f + 1e-4f));
}

// At a tentative collision.
FUNCTION Flight tried(RESOURCES, Flight flight, LayerParams layer, Ray own, float majorant) {
  vec4 field = field_at(PASS, layer.grid, filter_of(layer), into_grid(layer.grid, point_at(own, flight.t)));
  float extinction = is_hole(field.w) ? 0.0f : extinction_of(layer, colour_at(PASS, layer.medium, field.w).w);
  if (GRADIENT_OPACITY != 0 && layer.grid.full_opacity_gradient > 0.0f) {
    vec4 slope =
        field_at(PASS, layer.grid, lighting_filter(filter_of(layer)), into_grid(layer.grid, point_at(own, flight.t)));
    extinction *= is_hole(slope.w)
                      ? 0.0f
                      : min(facing(layer.grid, slope, own.direction).y * layer.grid.full_opacity_gradient, 1.0f);
  }
  flight.random = next_state(flight.random);
  if (unit_float(scrambled(flight.random)) * majorant < extinction) {
    flight.end = flight.t;
    flight.hit = flight.row;
    flight.value = field.w;
  }
  flight.random = next_state(flight.random);
  flight.depth = random_depth(flight.random);
  return flight;
}

// Through a cube that may hold a surface, as far as `leave`. A translucent one stops its share of the flights.
FUNCTION Flight searched(RESOURCES, Flight flight, LayerParams layer, Walk walk, float leave) {
  int kind = surface_filter(filter_of(layer));
  Crossing crossing = next_crossing(PASS, layer, kind, walk, flight.t, leave);
  flight.t = crossing.t < FAR ? crossing.t * 1.000001f + 0.02f : leave;
  if (crossing.t == FAR) return flight;
  flight.random = next_state(flight.random);
  if (unit_float(scrambled(flight.random)) < level_colour(PASS, layer.medium, kind, crossing.level).w) {
    flight.end = crossing.t;
    flight.hit = flight.row;
    flight.value = crossing.level;
  }
  return flight;
}

// A PAGES_ constant. What is missing is reported, with the pixel's `turn`.
FUNCTION int pages_for(RESOURCES, LayerParams layer, vec3 p, int turn) {
#if PAGED
  int status = pages_around(PASS, layer, p, 0.0f, RANK_USED).status;
  if (status == PAGES_MISSING) pages_around(PASS, layer, p, 0.0f, turn);
  return status;
#else
  return PAGES_PRESENT;
#endif
}
