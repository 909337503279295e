// The modes that give each ray one value of one layer: mip, minip, xray and slice. `values` gets (value * weight,
// weight, depth * weight). With MOST_OPAQUE, the value is the one that the layer shows best, as suits a map over a
// scan.
#include "core/knots.h"
#include "core/slice.h"
#include "core/stretch.h"
#include "core/volume.h"

// A minip is a mip of the negated field.
#define SENSE (MODE == MODE_MINIP ? -1.0f : 1.0f)

#if !PAGED
// `block_map` holds each block's range.
FUNCTION Cube cube_at(RESOURCES, Grid space, vec3 p) {
  Cube cube;
  cube.range = block_map[block_index(space.blocks, to_ivec3(block_of(p)))];
  cube.centre = block_centre(block_of(p));
  cube.radius = 0.5f * float(BLOCK);
  return cube;
}
#endif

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
  float checked_until = -1.0f;
  float t = stretch.start;
  bool more = stretch.start < stretch.end;
  while (more) {
    // A block that cannot beat the best so far is passed over.
    while (SKIP != 0 && more && t >= checked_until) {
      Cube cube = cube_at(PASS, space, just_ahead(walk, space, t));
      vec2 range = value_range(FILTER, cube.range);
      checked_until = leave_cube(walk, cube.centre, cube.radius, t);
      if (MOST_OPAQUE != 0 ? shows_within(PASS, params.layer.medium, range.x, range.y)
                           : (MODE == MODE_MIP ? range.y : -range.x) > best)
        break;
      more = checked_until < stretch.end;
      t = min(ceil(checked_until), stretch.end);
    }
    if (!more) break;
    cursor = moved_to(PASS, space, cursor, point_at(walk.ray, t));
    float value = cursor.field.w;
    ++samples;
    float merit = MOST_OPAQUE != 0 ? colour_at(PASS, params.layer.medium, value).w : SENSE * value;
    // Of values that show equally, a map's largest counts, and the first label.
    bool larger = MOST_OPAQUE != 0 && FILTER != FILTER_NEAREST && merit > 0.0f && merit >= best - 1e-5f &&
                  absolute(value) > absolute(state.x);
    if (!is_hole(value) && (larger || merit > best + (MOST_OPAQUE != 0 ? 1e-5f : 0.0f))) {
      best = merit;
      state = vec4(value, 1.0f, stretch.depth + t, merit);
    }
    more = t < stretch.end;
    t = min(floor(t) + 1.0f, stretch.end);
  }
#endif

  COUNT_SAMPLES(pixel, samples);
  values[pixel] = state;
}
