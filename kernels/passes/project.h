// The modes that give each ray one value: mip, minip, xray and slice. `rays` gets (value * weight, weight) of the
// volume, then the value and opacity of the overlay's most opaque sample.
#include "core/blocks.h"
#include "core/knots.h"
#include "core/overlay.h"
#include "core/stretch.h"
#include "core/volume.h"

// A minip is a mip of the negated field.
#define SENSE (MODE == MODE_MINIP ? -1.0f : 1.0f)

FUNCTION vec2 strongest_overlay(RESOURCES, vec2 so_far, vec3 voxel) {
  float value = overlay_at(PASS, map_point(params.overlay.from_voxel, voxel)).w;
  if (is_nan(value)) return so_far;
  float opacity = colour_at(PASS, params.overlay_medium, value).w;
  return opacity > so_far.y ? vec2(value, opacity) : so_far;
}

FUNCTION void run(RESOURCES, ivec3 id) {
  int x = params.area.x + id.x;
  int y = params.area.y + id.y;
  if (!in_area(params.area, x, y)) return;
  int pixel = y * params.tile.z + x;
  Stretch stretch = stretch_of(PASS, x, y);
  Walk walk = walk_of(map_ray(params.volume.from_voxel, stretch.ray));

  vec4 state = params.resume != 0 ? rays[pixel] : splat4(0.0f);
  float depth_sum = params.resume != 0 ? from_bits(layers[pixel]) : 0.0f;  // of depth times weight
  vec2 overlaid = vec2(state.z, state.w);
  int samples = 0;
  Cursor cursor = new_cursor();

#if MODE == MODE_SLICE
  float depth = params.view.slice_depth / view_ray(params.view, params.tile, x, y).direction.z;
  float t = depth - stretch.depth;
  if (t >= stretch.start - 1e-3f && t <= stretch.end + 1e-3f) {
    float value = volume_at(PASS, point_at(walk.ray, t)).w;
    ++samples;
    if (!is_hole(value)) {
      state = vec4(value, 1.0f, 0.0f, 0.0f);
      depth_sum = depth;
    }
  }
  if (samples > 0 && OVERLAY != 0) overlaid = strongest_overlay(PASS, overlaid, point_at(stretch.ray, t));
#elif MODE == MODE_XRAY
  for (float from = stretch.start; from < stretch.end; from = floor(from) + 1.0f) {
    float steps = min(floor(from) + 1.0f, stretch.end) - from;
    float t = from + 0.5f * steps;
    cursor = moved_to(PASS, cursor, point_at(walk.ray, t));
    float value = cursor.field.w;
    ++samples;
    if (OVERLAY != 0) overlaid = strongest_overlay(PASS, overlaid, point_at(stretch.ray, t));
    if (is_hole(value)) continue;
    state.x += value * steps;
    state.y += steps;
    depth_sum += (stretch.depth + t) * steps;
  }
#else
  float best = state.y > 0.0f ? SENSE * state.x : -3.4e38f;
  float checked_until = -1.0f;
  float t = stretch.start;
  bool more = stretch.start < stretch.end;
  while (more) {
    // `block_map` holds each block's range of values. One that cannot beat the best so far is passed over.
    while (SKIP != 0 && OVERLAY == 0 && more && t >= checked_until) {
      vec3 block = block_of(just_ahead(walk, params.volume.size, t));
      vec2 range = block_map[block_index(params.volume.blocks, to_ivec3(block))];
      range = value_range(FILTER, range, FETCH == FETCH_PACKED16 ? params.quantum : 0.0f);
      checked_until = leave_cube(walk, block_centre(block), 0.5f * float(BLOCK), t);
      if ((MODE == MODE_MIP ? range.y : -range.x) > best) break;
      more = checked_until < stretch.end;
      t = min(ceil(checked_until), stretch.end);
    }
    if (!more) break;
    cursor = moved_to(PASS, cursor, point_at(walk.ray, t));
    float value = SENSE * cursor.field.w;
    ++samples;
    if (OVERLAY != 0) overlaid = strongest_overlay(PASS, overlaid, point_at(stretch.ray, t));
    if (!is_hole(value) && value > best) {
      best = value;
      state = vec4(SENSE * value, 1.0f, 0.0f, 0.0f);
      depth_sum = stretch.depth + t;
    }
    more = t < stretch.end;
    t = min(floor(t) + 1.0f, stretch.end);
  }
#endif

  count_samples(PASS, pixel, samples);
  rays[pixel] = vec4(state.x, state.y, overlaid.x, overlaid.y);
  layers[pixel] = bits_of(depth_sum);
}
