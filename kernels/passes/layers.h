// Front-to-back compositing of several layers on one stretch of each ray, into `rays`, as (colour * opacity, opacity).
// `layer_table` holds MEDIA media, then SURFACES layers of surfaces, then those that only paint. All media share the
// ray's steps, and each sleeps wherever its own blocks are empty. A step ends early where a surface is crossed.
#include "core/medium.h"
#include "core/stretch.h"
#include "core/surface.h"

// Three bits for each row, where they differ.
FUNCTION int filter_of(int row) { return FILTERS == 0 ? FILTER : (FILTERS >> (3 * row)) & 7; }

// With constant rows, each layer's state stays in registers and its filter is known.
#if UNROLLED
#define FOR_EACH_MEDIUM(STEP)            \
  if (MEDIA > 0) STEP(0);                \
  if (MEDIA > 1) STEP(1 % MEDIUM_SLOTS); \
  if (MEDIA > 2) STEP(2 % MEDIUM_SLOTS); \
  if (MEDIA > 3) STEP(3 % MEDIUM_SLOTS)
#else
#define FOR_EACH_MEDIUM(STEP) \
  for (int row = 0; row < MEDIA; ++row) STEP(row)
#endif
// An array cannot be empty.
#define MEDIUM_SLOTS (MEDIA > 0 ? MEDIA : 1)
#define SURFACE_SLOTS (SURFACES > 0 ? SURFACES : 1)

// A ray's way through one medium.
STRUCT(Passage) {
  Trail trail;
  float enter, leave;  // its box
  float wake;          // the next sample that it takes; FAR once it has taken its last
  float occupied_until;
  float through;  // of a layer that adds: the share of its own light that still gets through it
};

FUNCTION Passage new_passage(RESOURCES, int row, Stretch stretch, int pixel) {
  Grid space = layer_table[row].grid;
  Stretch own = within_grid(stretch, space);
  Passage passage;
  passage.trail = new_trail(stretch.face, params.view.jitter);
  passage.enter = own.start;
  passage.leave = own.end;
  passage.wake = own.start < own.end ? max(floor(own.start), stretch.start) : FAR;
  passage.occupied_until = skips(space) ? -1.0f : FAR;
  passage.through = 1.0f;
  if (ADDS != 0 && params.first_step > 0.0f)
    passage.through -= from_bits(planes[plane_index(params.tile, PLANE_COUNT + row, pixel)]);
  return passage;
}

// Before the step from `from` to `to`.
FUNCTION Passage looked_ahead(RESOURCES, int row, Ray ray, Passage passage, float from, float to) {
  if (from >= passage.leave || (ADDS != 0 && passage.through < 1.0f - OPAQUE)) passage.wake = FAR;
  if (SKIP == 0 || passage.wake == FAR || passage.trail.medium.w > 0.0f || from < passage.occupied_until)
    return passage;
  Grid space = layer_table[row].grid;
  Walk walk = walk_of(map_ray(space.from_voxel, ray));
  vec2 occupied = next_occupied(PASS, space, walk, max(from, passage.enter), passage.leave);
  passage.occupied_until = occupied.y;
  if (floor(occupied.x) >= to) passage.wake = floor(occupied.x);
  if (occupied.x >= passage.leave) passage.wake = FAR;
  return passage;
}

FUNCTION Passage stepped(RESOURCES, int row, Ray ray, Passage passage, float from, float to) {
  passage.trail.medium.w = 0.0f;
  if (to < passage.wake) return passage;
  LayerParams layer = layer_table[row];
  int kind = filter_of(row);
  Ray own = map_ray(layer.grid.from_voxel, ray);
  float far = clamp(to, passage.enter, passage.leave);
  float near = from < passage.wake ? far : clamp(from, passage.enter, passage.leave);
  vec4 field = field_at(PASS, layer.grid, kind, point_at(own, sample_place(kind, near, far)));
  passage.trail = next_segment(PASS, layer, kind, own, passage.trail, field, near, far);
  return passage;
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
    next = next_crossing(PASS, layer, surface_filter(filter_of(row)), walk, start, own.end);
    cells += next.cells;
  } while (next.t < (HOLES != 0 ? last.t + 1.0f : FAR) && next.level == last.level && next.rising == last.rising);
  next.cells = cells;
  return next;
}

// The colour of the row `painter` at a point, or `own` where it has none. Near the rim of its data it is continued,
// since a surface often lies just there.
FUNCTION vec3 painted(RESOURCES, int painter, vec3 voxel, vec3 own) {
  LayerParams layer = layer_table[painter];
  vec3 p = map_point(layer.grid.from_voxel, voxel);
  vec3 inside = min(max(p, xyz(layer.grid.low)), xyz(layer.grid.high));
  if (!(largest(absolute(inside - p)) <= 1e-3f)) return own;
  vec3 corner = floor(inside);
  Taps taps = taps_at(PASS, layer.grid, corner);
  int kind = min(layer.filter_kind, FILTER_NEAREST);
  if (HOLES != 0 &&
      interpolate(kind == FILTER_NEAREST ? kind : FILTER_BSPLINE, marks_of_taps(taps), inside - corner).w > 0.9999f)
    return own;
  vec4 rgba = colour_at(PASS, layer.medium, from_spline(kind, interpolate(kind, taps, inside - corner).w));
  return rgba.w > 0.0f ? xyz(rgba) : own;
}

// (lit colour, opacity)
FUNCTION vec4 surface_at(RESOURCES, int row, Ray ray, Crossing hit) {
  LayerParams layer = layer_table[row];
  int kind = surface_filter(filter_of(row));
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

FUNCTION Light with_layer(Light light, vec3 colour, float share, float t) {
  float gain = light.through * share;
  light.colour += colour * gain;
  light.weight += gain;
  light.depth_sum += t * gain;
  return light;
}

FUNCTION Light behind(Light light, vec3 colour, float opacity, float t) {
  light = with_layer(light, colour, opacity, t);
  light.through *= 1.0f - opacity;
  return light;
}

FUNCTION void run(RESOURCES, ivec3 id) {
  int x = params.area.x + id.x;
  int y = params.area.y + id.y;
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
  if (ADDS != 0 && params.first_step > 0.0f) light.through = 1.0f - from_bits(planes[carried_index]);
  if (light.through <= 1.0f - OPAQUE) return;

  Passage passages[MEDIUM_SLOTS];
#define BEGIN(row) passages[row] = new_passage(PASS, row, stretch, pixel)
  FOR_EACH_MEDIUM(BEGIN);
  Crossing crossings[SURFACE_SLOTS];
  for (int i = 0; i < SURFACE_SLOTS; ++i) {
    crossings[i].t = -1.0f;
    crossings[i].level = FAR;
    crossings[i].rising = false;
    crossings[i].cells = 0;
  }

  int samples = 0;
  float from = stretch.start;
  float to = from;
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
    to = min(to, hit);

    float wake = FAR;
#define LOOK_AHEAD(row) wake = min(wake, (passages[row] = looked_ahead(PASS, row, ray, passages[row], from, to)).wake)
    FOR_EACH_MEDIUM(LOOK_AHEAD);
    if (wake > from) {
      from = min(wake, hit);
      to = from;
      if (from >= stretch.end) break;
    }

    vec4 mixed = splat4(0.0f);  // (colour * optical depth, optical depth)
#define SAMPLE(row) passages[row] = stepped(PASS, row, ray, passages[row], from, to)
    FOR_EACH_MEDIUM(SAMPLE);
#define GATHER(row)                                                        \
  do {                                                                     \
    vec4 medium = passages[row].trail.medium;                              \
    samples += to >= passages[row].wake ? 1 : 0;                           \
    if (medium.w > 0.0f && ADDS != 0 && layer_table[row].adds != 0) {      \
      float share = passages[row].through * (1.0f - fast_exp2(-medium.w)); \
      light = with_layer(light, xyz(medium), share, to);                   \
      passages[row].through -= share;                                      \
    } else if (medium.w > 0.0f) {                                          \
      mixed += join(xyz(medium), 1.0f) * medium.w;                         \
    }                                                                      \
  } while (false)
    FOR_EACH_MEDIUM(GATHER);
    if (mixed.w > 0.0f) light = behind(light, xyz(mixed) * quotient(1.0f, mixed.w), 1.0f - fast_exp2(-mixed.w), to);
    from = to;
    to = min(floor(to) + 1.0f, stretch.end);
  }

  for (int i = 0; i < SURFACES; ++i) samples += crossings[i].cells;
  count_samples(PASS, pixel, samples);
  // A ray that stopped early lets nothing through.
  if (light.through <= 1.0f - OPAQUE) {
    light.colour *= 1.0f / (1.0f - light.through);
    light.through = 0.0f;
  }
  float clear = light.through;
#define DIM(row) clear *= passages[row].through
  FOR_EACH_MEDIUM(DIM);
  if (ADDS != 0 && params.has_more_stretches != 0) {
    planes[carried_index] = bits_of(1.0f - light.through);
#define CARRY(row) planes[plane_index(params.tile, PLANE_COUNT + (row), pixel)] = bits_of(1.0f - passages[row].through)
    FOR_EACH_MEDIUM(CARRY);
  }
  float depth = light.weight > 0.0f ? stretch.depth + light.depth_sum / light.weight : 0.0f;
  if (MODE == MODE_SAMPLES) light.colour.x = before.x + float(samples);
  rays[pixel] = join(light.colour, 1.0f - clear);
  planes[pixel] = bits_of((params.resume != 0 ? from_bits(planes[pixel]) : 0.0f) + depth * (1.0f - clear - before.w));
}
