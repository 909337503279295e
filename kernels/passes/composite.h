// Front-to-back compositing of one layer on one stretch of each ray, into `rays`, as (colour * opacity, opacity).
// layers.h does the same for several.
#include "core/medium.h"
#include "core/skipping.h"
#include "core/stretch.h"

#define CARRIES_FACE (PAGED != 0 && (HOLES != 0 || CUTS != 0))

FUNCTION void run(RESOURCES, ivec3 id) {
  int x = params.area.x + id.x;
  int y = pixel_row(params.area, id.y);
  if (!in_area(params.area, x, y)) return;
  int pixel = y * params.tile.z + x;
  Stretch stretch = before_solid(PASS, within_grid(stretch_of(PASS, x, y), params.layer.grid), pixel);

  vec4 sum = splat4(0.0f);
  float depth_sum = 0.0f;  // of depth times the gain in depth_weight
  if (params.resume != 0) {
    if (!(stretch.start < stretch.end)) return;
    sum = rays[pixel];
    if (sum.w >= OPAQUE) return;
    depth_sum = from_bits(planes[pixel]) * depth_weight(sum.w) / max(sum.w, 1e-30f);
  }

  Walk walk = walk_of(map_ray(params.layer.grid.from_voxel, stretch.ray));
  float opacity_before = sum.w;
  int samples = 0;
  // The segment from `from` to `to` is composited when its far end is sampled. After a jump it has no length.
  float from = stretch.start;
  float to = from;
  float occupied_until = -1.0f;
  Trail trail = new_trail(stretch.face, stretch.kept.x);
  Cursor cursor = new_cursor();
  int face_index = plane_index(params.tile, params.reach_plane + 2, pixel);
  int face_at_index = plane_index(params.tile, params.reach_plane + 3, pixel);

  if (SKIP != 0 && PAGED == 0 && from < stretch.end) {
    vec2 first = next_occupied(PASS, params.layer, false, true, walk, from, stretch.end);
    from = first.x >= stretch.end ? stretch.end : max(from, floor(first.x));
    to = from;
    occupied_until = first.y;
  }
  while (from < stretch.end && sum.w < OPAQUE) {
    // Empty blocks that touch share their values, so every segment that lies within a run of them is clear.
    if (SKIP != 0 && trail.medium.w == 0.0f && from >= occupied_until) {
      vec2 occupied = next_occupied(PASS, params.layer, false, false, walk, from, stretch.end);
      if (occupied.x >= stretch.end) break;
      occupied_until = occupied.y;
      if (floor(occupied.x) >= to) {
        from = floor(occupied.x);
        to = from;
      }
    }
    ++samples;
    cursor = moved_to(PASS, params.layer.grid, cursor, point_at(walk.ray, sample_place(FILTER, from, to)));
    float before = trail.place.value;
    trail = next_segment(PASS, params.layer, FILTER, walk.ray, trail, cursor.field, from, to);
    // The light of a face goes on from where the last stretch left it.
    if (CARRIES_FACE && stretch.follows && to == stretch.start) {
      trail.face = from_bits(planes[face_index]);
      trail.face_at = from_bits(planes[face_at_index]);
    }

    float gain = (1.0f - sum.w) * (1.0f - fast_exp2(-trail.medium.w));
    depth_sum += to * (SHADING == SHADING_STUDIO ? depth_weight(sum.w + gain) - depth_weight(sum.w) : gain);
    sum += join(xyz(trail.medium), 1.0f) * gain;
    float stop = next_stop(params.layer.grid, FILTER, trail, before, 1.0f - sum.w, from, to);
    from = to;
    to = min(stop, stretch.end);
  }

  COUNT_SAMPLES(pixel, samples);
  if (CARRIES_FACE) {
    planes[face_index] = bits_of(samples > 0 ? trail.face : -1.0f);
    planes[face_at_index] = bits_of(trail.face_at);
  }
  if (sum.w > opacity_before) depth_sum += stretch.depth * (depth_weight(sum.w) - depth_weight(opacity_before));
  float depth = depth_sum / max(depth_weight(sum.w), 1e-30f);
  // A ray that stopped early lets nothing through.
  float fill = sum.w >= OPAQUE ? 1.0f / sum.w : 1.0f;
  sum *= fill;
  if (MODE == MODE_SAMPLES) sum.x = (params.resume != 0 ? rays[pixel].x : 0.0f) + float(samples);
  rays[pixel] = sum;
  planes[pixel] = bits_of(depth * sum.w);
}
