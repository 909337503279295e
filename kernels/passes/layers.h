// Front-to-back compositing of several layers on one stretch of each ray, into `rays`, as (colour * opacity, opacity).
// `layer_table` holds MIXING media that mix, the rest of the MEDIA, SURFACES layers of surfaces, and those that only
// paint.
//
// All media share the ray's steps. The ray goes a run of RUN steps at a time, and one layer after another marches that
// run, so that only one layer's state is in registers and its taps stay in the cache. A run ends where a surface is
// crossed.
#include "core/medium.h"
#include "core/rows.h"
#include "core/stretch.h"
#include "core/surface.h"

// An array cannot be empty.
#define MEDIUM_SLOTS (MEDIA > 0 ? MEDIA : 1)
#define SURFACE_SLOTS (SURFACES > 0 ? SURFACES : 1)

// The segment from `from` to `to`, with a copy of the code for each filter in use.
FUNCTION Trail segment_of(RESOURCES, LayerParams layer, Ray ray, Trail trail, float from, float to) {
#define SEGMENT_AS(kind)                                                                        \
  if ((FILTERS & (1 << (kind))) != 0 && filter_of(layer) == (kind)) {                           \
    vec4 field = field_at(PASS, layer.grid, kind, point_at(ray, sample_place(kind, from, to))); \
    return next_segment(PASS, layer, kind, ray, trail, field, from, to);                        \
  }
  SEGMENT_AS(FILTER_CUBIC)
  SEGMENT_AS(FILTER_LOG_CUBIC)
  SEGMENT_AS(FILTER_CATMULL_ROM)
  SEGMENT_AS(FILTER_BSPLINE)
  SEGMENT_AS(FILTER_LINEAR)
  SEGMENT_AS(FILTER_NEAREST)
  SEGMENT_AS(FILTER_SMOOTH_LABELS)
  return trail;
}

// Where a medium may first absorb, or FAR.
FUNCTION float first_wake(RESOURCES, int row, Stretch stretch) {
  LayerParams layer = layer_table[row];
  if (SKIP == 0 || PAGED != 0 || !skips(layer.grid)) return stretch.start;
  Stretch own = within_grid(stretch, layer.grid);
  Walk walk = walk_of(map_ray(layer.grid.from_voxel, stretch.ray));
  float first = next_occupied(PASS, layer, false, true, walk, own.start, own.end).x;
  return first < own.end ? floor(first) : FAR;
}

// The next crossing of a layer's surfaces after `last`. A ray that grazes one may find the same crossing twice.
FUNCTION Crossing crossing_after(RESOURCES, int row, Stretch stretch, Crossing last) {
  LayerParams layer = layer_table[row];
  Stretch own = within_grid(stretch, layer.grid);
  Walk walk = walk_of(map_ray(layer.grid.from_voxel, stretch.ray));
  Crossing next = last;
  int cells = last.cells;
  do {
    float start = max(own.start, next.t * 1.000001f + 0.01f);
    next = next_crossing(PASS, layer, surface_filter(filter_of(layer)), walk, start, own.end);
    cells += next.cells;
  } while (next.t < (HOLES != 0 ? last.t + 1.0f : FAR) && next.level == last.level && next.rising == last.rising);
  next.cells = cells;
  return next;
}

// (lit colour, opacity)
FUNCTION vec4 surface_at(RESOURCES, int row, Ray ray, Crossing hit) {
  LayerParams layer = layer_table[row];
  int kind = surface_filter(filter_of(layer));
  vec4 rgba = level_colour(PASS, layer.medium, kind, hit.level);
  vec3 colour =
      PAINTS != 0 && layer.painter >= 0 ? painted(PASS, layer.painter, point_at(ray, hit.t), xyz(rgba)) : xyz(rgba);
  return join(lit_surface(PASS, layer.grid, kind, map_ray(layer.grid.from_voxel, ray), hit.t, colour), rgba.w);
}

// What a ray has gathered.
STRUCT(Light) {
  vec3 colour;
  float through;  // the media that mix and the surfaces
  float weight, depth_sum;
};

FUNCTION Light with_gain(Light light, vec3 colour, float gain, float t) {
  light.colour += colour * gain;
  light.depth_sum += t * (depth_weight(light.weight + gain) - depth_weight(light.weight));
  light.weight += gain;
  return light;
}

FUNCTION Light behind(Light light, vec3 colour, float opacity, float t) {
  light = with_gain(light, colour, light.through * opacity, t);
  light.through *= 1.0f - opacity;
  return light;
}

FUNCTION void run(RESOURCES, ivec3 id) {
  int x = params.area.x + id.x;
  int y = pixel_row(params.area, id.y);
  if (!in_area(params.area, x, y)) return;
  int pixel = y * params.tile.z + x;
  Stretch stretch = before_solid(PASS, stretch_of(PASS, x, y), pixel);
  Ray ray = stretch.ray;
  vec4 before = params.resume != 0 ? rays[pixel] : splat4(0.0f);
  if (params.resume != 0 && !(stretch.start < stretch.end)) return;

  Light light;
  light.colour = xyz(before);
  light.through = 1.0f - before.w;
  light.weight = 0.0f;
  light.depth_sum = 0.0f;
  int carried_index = plane_index(params.tile, PLANE_COUNT + MEDIA, pixel);
  bool carries = MEDIA > MIXING && stretch.follows;
  if (carries) light.through = 1.0f - from_bits(planes[carried_index]);
  if (light.through <= 1.0f - OPAQUE) return;

  float wakes[MEDIUM_SLOTS];     // where each may next absorb; FAR once it no longer can
  float throughs[MEDIUM_SLOTS];  // of a layer that adds: the share of its own light that still gets through it
  for (int row = 0; row < MEDIA; ++row) {
    wakes[row] = first_wake(PASS, row, stretch);
    throughs[row] = carries ? 1.0f - from_bits(planes[plane_index(params.tile, PLANE_COUNT + row, pixel)]) : 1.0f;
  }
  Crossing crossings[SURFACE_SLOTS];
  for (int i = 0; i < SURFACE_SLOTS; ++i) {
    crossings[i].t = -1.0f;
    crossings[i].level = FAR;
    crossings[i].rising = false;
    crossings[i].cells = 0;
  }

  int samples = 0;
  float from = stretch.start;
  int searched = 0;  // the surfaces before this one have had their first search
  int nearest = 0;   // the surface whose crossing comes next
  float hit = SURFACES > 0 ? from : FAR;
  while (from < stretch.end && light.through > 1.0f - OPAQUE) {
    // One call serves the first searches and all later ones, since it is long.
    while (SURFACES > 0 && hit <= from && light.through > 1.0f - OPAQUE) {
      if (searched < SURFACES) {
        nearest = searched++;
      } else {
        vec4 surface = surface_at(PASS, MEDIA + nearest, ray, crossings[nearest]);
        light = behind(light, xyz(surface), surface.w, hit);
        if (light.through <= 1.0f - OPAQUE) break;
      }
      crossings[nearest] = crossing_after(PASS, MEDIA + nearest, stretch, crossings[nearest]);
      for (int i = 0; i < SURFACES; ++i) nearest = crossings[i].t < crossings[nearest].t ? i : nearest;
      hit = crossings[nearest].t;
    }
    float wake = hit;
    for (int row = 0; row < MEDIA; ++row) wake = min(wake, wakes[row]);
    from = max(from, wake);
    float base = floor(from);
    float stop = light.through > 1.0f - OPAQUE ? min(min(base + float(RUN), hit), stretch.end) : from;

    // For each step that has its bit in `absorbing`: (colour * optical depth, optical depth) of the media that mix.
    // Once they are blended, x is the light that gets through them to that step.
    vec4 steps[MIXING > 0 ? RUN : 1];
    uint absorbing = 0u;
    for (int row = 0; row <= MEDIA && from < stop; ++row) {
      for (int k = 0; MIXING > 0 && row == MIXING && absorbing != 0u && base + float(k) < stop; ++k) {
        float reaching = light.through;
        if (((absorbing >> uint(k)) & 1u) != 0u) {
          vec4 mixed = steps[k];
          light = behind(light, xyz(mixed) * quotient(1.0f, mixed.w), 1.0f - fast_exp2(-mixed.w), base + float(k + 1));
        }
        if (MEDIA > MIXING) steps[k].x = reaching;
      }
      if (row == MEDIA || wakes[row] >= stop) continue;

      LayerParams layer = layer_table[row];
      Stretch own = within_grid(stretch, layer.grid);
      Walk walk = walk_of(map_ray(layer.grid.from_voxel, ray));
      float near = max(max(from, wakes[row]), own.start);
      float far = near;
      float last = min(stop, own.end);
      float next_wake = max(near, stop) < own.end ? max(near, stop) : FAR;
      float occupied_until = skips(layer.grid) ? -1.0f : FAR;
      float through = row < MIXING ? light.through : throughs[row];
      Trail trail = new_trail(own.face, own.kept.x);
      Cursor cursor = new_cursor();
      while (near < last && through > 1.0f - OPAQUE) {
        if (SKIP != 0 && trail.medium.w == 0.0f && near >= occupied_until) {
          vec2 occupied = next_occupied(PASS, layer, false, false, walk, near, own.end);
          if (occupied.x >= own.end || floor(occupied.x) >= last) {
            next_wake = occupied.x < own.end ? floor(occupied.x) : FAR;
            break;
          }
          occupied_until = occupied.y;
          if (floor(occupied.x) >= far) {
            near = floor(occupied.x);
            far = near;
          }
        }
        ++samples;
        float value_before = trail.place.value;
#if KEEP_TAPS
        cursor = moved_to(PASS, layer.grid, cursor, point_at(walk.ray, far));
        trail = next_segment(PASS, layer, FILTER, walk.ray, trail, cursor.field, near, far);
#else
        trail = segment_of(PASS, layer, walk.ray, trail, near, far);
#endif
        if (trail.medium.w > 0.0f) {
          int k = int(near - base);
          float share = through * (1.0f - fast_exp2(-trail.medium.w));
          through -= share;
          if (MIXING > 0 && (MEDIA == MIXING || row < MIXING)) {
            vec4 own_part = join(xyz(trail.medium), 1.0f) * trail.medium.w;
            steps[k] = ((absorbing >> uint(k)) & 1u) != 0u ? steps[k] + own_part : own_part;
            absorbing |= 1u << uint(k);
          } else {
            light = with_gain(light, xyz(trail.medium),
                              share * (MIXING > 0 && absorbing != 0u ? steps[k].x : light.through), far);
          }
        }
        float next = next_stop(layer.grid, filter_of(layer), trail, value_before, through, near, far);
        near = far;
        far = min(next, last);
      }
      // Where one layer that mixes is opaque by itself, the others need go no further.
      if (through <= 1.0f - OPAQUE && row < MIXING) stop = near;
      wakes[row] = through > 1.0f - OPAQUE ? next_wake : FAR;
      if (row >= MIXING) throughs[row] = through;
    }
    from = max(from, stop);
  }

  for (int i = 0; i < SURFACES; ++i) samples += crossings[i].cells;
  COUNT_SAMPLES(pixel, samples);
  // A ray that stopped early lets nothing through.
  if (light.through <= 1.0f - OPAQUE) {
    light.colour *= 1.0f / (1.0f - light.through);
    light.through = 0.0f;
  }
  float clear = light.through;
  for (int row = MIXING; row < MEDIA; ++row) clear *= throughs[row];
  if (MEDIA > MIXING && params.has_more_stretches != 0) {
    planes[carried_index] = bits_of(1.0f - light.through);
    for (int row = 0; row < MEDIA; ++row)
      planes[plane_index(params.tile, PLANE_COUNT + row, pixel)] = bits_of(1.0f - throughs[row]);
  }
  float depth = light.weight > 0.0f ? stretch.depth + light.depth_sum / depth_weight(light.weight) : 0.0f;
  if (MODE == MODE_SAMPLES) light.colour.x = before.x + float(samples);
  rays[pixel] = join(light.colour, 1.0f - clear);
  planes[pixel] = bits_of((params.resume != 0 ? from_bits(planes[pixel]) : 0.0f) + depth * (1.0f - clear - before.w));
}
