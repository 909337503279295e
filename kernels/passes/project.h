// The modes that give each ray one value of one layer: mip, minip, xray and slice. `values` gets (value * weight,
// weight, depth * weight). With MOST_OPAQUE, the value is the one that the layer shows best, as suits a map over a
// scan.
#include "core/knots.h"
#include "core/slice.h"
#include "core/stretch.h"
#include "core/volume.h"

// A minip is a mip of the negated field.
#define SENSE (MODE == MODE_MINIP ? -1.0f : 1.0f)

FUNCTION bool may_beat(RESOURCES, vec2 spline_range, float best) {
  vec2 range = value_range(FILTER, spline_range);
  return MOST_OPAQUE != 0 ? shows_within(PASS, params.layer.medium, range.x, range.y)
                          : (MODE == MODE_MIP ? range.y : -range.x) > best;
}

// Where the next sample that may beat `best` can lie: at t itself, or else beyond it.
FUNCTION float next_candidate(RESOURCES, Grid space, Walk walk, float t, float best) {
#if PAGED
  Cube cube = cube_at(PASS, space, just_ahead(walk, space, t));
  return may_beat(PASS, cube.range, best) ? t : leave_cube(walk, cube.centre, cube.radius, t);
#else
  // The rays of a work-group gain more by staying in step than by jumping to the end of a block.
  ivec3 cell = to_ivec3(walk.ray.origin + splat3(1.0f) + walk.ray.direction * t) - 1;
  int index = block_index(space.blocks, (cell + 1) >> BLOCK_BITS);
  vec2 range = block_map[index];
  if (!may_beat(PASS, range, best)) return t + 1.0f;
  int number = number_in_block(cell);
  return may_beat(PASS, cell_range(range, cells[index * BLOCK_WORDS + (number >> 2)], number), best) ? t : t + 1.0f;
#endif
}

FUNCTION bool differs_at(RESOURCES, int x, int y, float label) {
  return field_at(PASS, params.layer.grid, FILTER, slice_point(PASS, params.layer.grid, x, y)).w != label;
}

FUNCTION bool is_on_outline(RESOURCES, int x, int y, float label) {
  int width = params.outline_width;
  return differs_at(PASS, x - width, y, label) || differs_at(PASS, x + width, y, label) ||
         differs_at(PASS, x, y - width, label) || differs_at(PASS, x, y + width, label);
}

FUNCTION void run(RESOURCES, ivec3 id) {
  int x = params.area.x + id.x;
  int y = params.area.y + id.y;
  if (!in_area(params.area, x, y)) return;
  int pixel = y * params.tile.z + x;
  Grid space = params.layer.grid;
  Stretch stretch = within_grid(stretch_of(PASS, x, y), space);
  Walk walk = walk_of(map_ray(space.from_voxel, stretch.ray));

  vec4 state = params.resume != 0 ? values[pixel] : splat4(0.0f);
  int samples = 0;
  Cursor cursor = new_cursor();

#if MODE == MODE_SLICE
  float depth = slice_depth(PASS, view_ray(params.view, params.tile, x, y));
  float t = depth - stretch.depth;
  if (t >= stretch.start - 1e-3f && t <= stretch.end + 1e-3f) {
    float value = field_at(PASS, space, FILTER, point_at(walk.ray, t)).w;
    ++samples;
    if (!is_hole(value) && (OUTLINE == 0 || is_on_outline(PASS, x, y, value))) state = vec4(value, 1.0f, depth, 0.0f);
  }
#elif MODE == MODE_XRAY && !MOST_OPAQUE
  for (float from = stretch.start; from < stretch.end; from = floor(from) + 1.0f) {
    float steps = min(floor(from) + 1.0f, stretch.end) - from;
    float t = from + 0.5f * steps;
    cursor = moved_to(PASS, space, cursor, point_at(walk.ray, t));
    ++samples;
    if (!is_hole(cursor.field.w)) state += vec4(cursor.field.w, 1.0f, stretch.depth + t, 0.0f) * steps;
  }
#else
  float best = state.y > 0.0f ? state.w : MOST_OPAQUE != 0 ? 0.0f : -3.4e38f;
  // A first sweep in long strides finds a good value early, so that the second can pass over more.
  for (int sweep = SKIP != 0 && MOST_OPAQUE == 0 ? 0 : 1; sweep < 2; ++sweep) {
    float stride = sweep == 0 ? 16.0f : 1.0f;
    float t = stretch.start;
    for (bool more = t < stretch.end; more;) {
      float candidate = SKIP != 0 ? next_candidate(PASS, space, walk, t, best) : t;
      if (candidate == t) {
        cursor = moved_to(PASS, space, cursor, point_at(walk.ray, t));
        float value = cursor.field.w;
        ++samples;
        float merit = MOST_OPAQUE != 0 ? colour_at(PASS, params.layer.medium, value).w : SENSE * value;
        // Of values that show equally, a map's largest counts, and otherwise the first.
        bool wins_tie = MOST_OPAQUE != 0 ? FILTER != FILTER_NEAREST && merit > 0.0f && merit >= best - 1e-5f &&
                                               absolute(value) > absolute(state.x)
                                         : merit == best && stretch.depth + t < state.z;
        if (!is_hole(value) && (wins_tie || merit > best + (MOST_OPAQUE != 0 ? 1e-5f : 0.0f))) {
          best = merit;
          state = vec4(value, 1.0f, stretch.depth + t, merit);
        }
      }
      more = t < stretch.end;
      t = min(PAGED != 0 ? max(floor(t) + stride, ceil(candidate)) : floor(t) + stride, stretch.end);
    }
  }
#endif

  COUNT_SAMPLES(pixel, samples);
  values[pixel] = state;
}
