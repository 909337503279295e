// Front-to-back compositing of one stretch of each ray into `rays`, as (colour * opacity, opacity).
#include "core/overlay.h"
#include "core/shading.h"
#include "core/skipping.h"
#include "core/stretch.h"
#include "core/transfer.h"
#include "core/volume.h"

// What lies behind this opacity is about one part in 255 of the pixel.
#define OPAQUE 0.996f
#define NEEDS_GRADIENT (SHADING != SHADING_OFF || GRADIENT_OPACITY != 0)
// Exact reads give the gradient almost free. The texture unit does not, so there it waits until a segment absorbs.
#define LATE_GRADIENT (FETCH == FETCH_HARDWARE || FILTER >= FILTER_LINEAR)

// A segment's end. `light` is from `facing`; its x is negative until that is known.
STRUCT(End) {
  Place place;
  vec2 light;
};

FUNCTION vec2 volume_light(RESOURCES, vec4 field, vec3 direction) {
  if (is_hole(field.w)) return vec2(0.0f, 0.0f);
  vec2 light = facing(params.volume, field, direction);
  if (SHADING == SHADING_STUDIO) {
    light.x = mix(EVEN_FACING, light.x, min(light.y * params.volume.full_light_gradient, 1.0f));
  }
  return light;
}

FUNCTION vec2 light_at(RESOURCES, Ray ray, float t) {
  return volume_light(PASS, volume_as(PASS, SMOOTH_FILTER, point_at(ray, t)), ray.direction);
}

FUNCTION End volume_end(RESOURCES, Ray ray, vec4 field) {
  End end;
  end.place = place_of(PASS, params.medium, field.w);
  end.light = LATE_GRADIENT ? vec2(-1.0f, 0.0f) : volume_light(PASS, field, ray.direction);
  return end;
}

FUNCTION End overlay_end(RESOURCES, Ray ray, float t) {
  vec3 p = point_at(ray, t);
  vec4 field = overlay_at(PASS, p);
  End end;
  end.place = place_of(PASS, params.overlay_medium, field.w);
  if (OVERLAY_FILTER == FILTER_NEAREST) field = overlay_as(PASS, FILTER_LINEAR, p);
  end.light = facing(params.overlay, field, ray.direction);
  // Within a label there is no normal, and its colour should still be read.
  if (!(end.light.y > 0.0f)) end.light.x = EVEN_FACING;
  return end;
}

FUNCTION void run(RESOURCES, ivec3 id) {
  int x = params.area.x + id.x;
  int y = params.area.y + id.y;
  if (!in_area(params.area, x, y)) return;
  int pixel = y * params.tile.z + x;
  Stretch stretch = stretch_of(PASS, x, y);
  if (params.has_solids != 0) {
    float solid = from_bits(layers[layer_index(params.tile, LAYER_SOLID_DEPTH, pixel)]);
    stretch.end = min(stretch.end, solid - stretch.depth);
  }

  vec4 sum = splat4(0.0f);
  float depth_sum = 0.0f;  // of depth times opacity gained
  if (params.resume != 0) {
    if (!(stretch.start < stretch.end)) return;
    sum = rays[pixel];
    if (sum.w >= OPAQUE) return;
    depth_sum = from_bits(layers[pixel]);
  }

  Walk walk = walk_of(map_ray(params.volume.from_voxel, stretch.ray));
  Ray overlay_ray = map_ray(params.overlay.from_voxel, stretch.ray);
  float opacity_before = sum.w;
  int samples = 0;
  // The segment from `from` to `to` is composited when its far end is sampled. After a jump it has no length.
  float from = stretch.start;
  float to = from;
  float occupied_until = -1.0f;
  bool clear = true;
  End near;
  near.place.value = 0.0f;
  near.place.border = 0;
  near.place.sum = ivec4(0, 0, 0, 0);
  near.light = vec2(0.0f, 0.0f);
  End overlay_near = near;
  Cursor cursor = new_cursor();
  // Matter that borders on missing data is lit as that rim is: for a few steps, and on for as long as it is even.
  float rim_facing = -1.0f;
  float rim_at = 0.0f;

  while (from < stretch.end && sum.w < OPAQUE) {
    // Empty blocks that touch share their values, so every segment that lies within a run of them is clear.
    if (SKIP != 0 && clear && from >= occupied_until) {
      vec2 occupied = next_occupied(PASS, walk, from, stretch.end);
      if (occupied.x >= stretch.end) break;
      occupied_until = occupied.y;
      if (floor(occupied.x) >= to) {
        from = floor(occupied.x);
        to = from;
      }
    }
    float steps = to - from;
    ++samples;

    // Between two labels there are no others, so `nearest` takes one sample from the segment's middle.
    cursor = moved_to(PASS, cursor, point_at(walk.ray, FILTER == FILTER_NEAREST ? 0.5f * (from + to) : to));
    End far = volume_end(PASS, walk.ray, cursor.field);
    bool crosses_rim = is_hole(near.place.value);
    if (FILTER == FILTER_NEAREST) near = far;
    vec4 medium = HOLES != 0 ? mean_where_known(PASS, params.medium, near.place, far.place)
                             : mean_between(PASS, params.medium, near.place, far.place);
    medium.w *= steps;
    clear = medium.w == 0.0f;

    if (NEEDS_GRADIENT && LATE_GRADIENT && !clear) {
      if (near.light.x < 0.0f) near.light = light_at(PASS, walk.ray, from);
      far.light = light_at(PASS, walk.ray, to);
    }
    vec2 light = (near.light + far.light) * 0.5f;
    if (HOLES != 0 && NEEDS_GRADIENT) {
      if (is_hole(near.place.value) || is_hole(far.place.value)) light *= 2.0f;
      if (clear) {
        rim_facing = -1.0f;
      } else if (crosses_rim) {
        rim_facing = facing(params.volume, missing_around(PASS, point_at(walk.ray, from)), walk.ray.direction).x;
        rim_at = to;
      }
      float own = min(light.y * params.volume.full_light_gradient, 1.0f) * min(0.2f * (to - rim_at), 1.0f);
      if (rim_facing >= 0.0f) light.x = mix(rim_facing, light.x, own);
    }
    if (SHADING == SHADING_STUDIO) light.x = mix(EVEN_FACING, light.x, min(to * 0.125f, 1.0f));
    if (GRADIENT_OPACITY != 0) medium.w *= min(light.y * params.volume.full_opacity_gradient, 1.0f);
    vec3 colour = headlight(xyz(medium), light.x);
    near = far;

    if (OVERLAY != 0) {
      End overlay_far = overlay_end(PASS, overlay_ray, OVERLAY_FILTER == FILTER_NEAREST ? 0.5f * (from + to) : to);
      if (OVERLAY_FILTER == FILTER_NEAREST) overlay_near = overlay_far;
      vec4 second = mean_where_known(PASS, params.overlay_medium, overlay_near.place, overlay_far.place);
      second.w *= steps;
      if (second.w > 0.0f) {
        medium.w += second.w;
        vec3 lit = headlight(xyz(second), 0.5f * (overlay_near.light.x + overlay_far.light.x));
        colour = mix(colour, lit, second.w / medium.w);
        clear = false;
      }
      overlay_near = overlay_far;
    }

    float gain = (1.0f - sum.w) * (1.0f - fast_exp2(-medium.w));
    sum += join(colour, 1.0f) * gain;
    depth_sum += to * gain;
    from = to;
    to = min(floor(to) + 1.0f, stretch.end);
  }

  count_samples(PASS, pixel, samples);
  if (sum.w > opacity_before) depth_sum += stretch.depth * (sum.w - opacity_before);
  // A ray that stopped early lets nothing through.
  float fill = sum.w >= OPAQUE ? 1.0f / sum.w : 1.0f;
  sum *= fill;
  if (MODE == MODE_SAMPLES) sum.x = (params.resume != 0 ? rays[pixel].x : 0.0f) + float(samples);
  rays[pixel] = sum;
  layers[pixel] = bits_of(depth_sum * fill);
}
