// What one layer absorbs and emits between two samples of a ray. The ray is in the layer's own indices.
#pragma once

#include "core/shading.h"
#include "core/transfer.h"
#include "core/volume.h"

#define NEEDS_GRADIENT (SHADING != SHADING_OFF || GRADIENT_OPACITY != 0)

// Exact reads give the gradient almost free. The texture unit does not, so there it waits until a segment absorbs.
FUNCTION bool has_late_gradient(int kind) { return FETCH == FETCH_HARDWARE || kind >= FILTER_LINEAR; }

// Between two labels there are no others, so they take one sample from the segment's middle.
FUNCTION float sample_place(int kind, float from, float to) { return kind >= FILTER_NEAREST ? 0.5f * (from + to) : to; }

// A ray's depth is a mean over its matter, weighted by the gain in this. The studio lights the pixel at that depth, so
// there only its first half counts: a mean over both walls of a skull would lie in the dark between them.
FUNCTION float depth_weight(float opacity) {
  float front = min(2.0f * opacity, 1.0f);
  return SHADING == SHADING_STUDIO ? front * front * (3.0f - 2.0f * front) : opacity;
}

// What a ray remembers of a layer.
STRUCT(Trail) {
  Place place;  // of the last sample
  vec2 light;   // there, from `facing`; x is negative until that is known
  vec4 medium;  // of the last segment: (lit colour, optical depth, base 2)
  // Matter that begins at a cut, or at the rim of missing data, is lit as that face is. Negative where there is none.
  float face, face_at;
};

FUNCTION Trail new_trail(float face, float face_at) {
  Trail trail;
  trail.place.value = 0.0f;
  trail.place.border = 0;
  trail.place.sum = ivec4(0, 0, 0, 0);
  trail.light = vec2(0.0f, 0.0f);
  trail.medium = splat4(0.0f);
  trail.face = face;
  trail.face_at = face_at;
  return trail;
}

FUNCTION vec2 light_of(Grid space, int kind, vec4 field, vec3 direction) {
  if (is_hole(field.w)) return vec2(0.0f, 0.0f);
  vec2 light = facing(space, field, direction);
  if (SHADING == SHADING_STUDIO) {
    light.x = mix(EVEN_FACING, light.x, min(light.y * space.full_light_gradient, 1.0f));
  } else if ((POOLED != 0 || kind == FILTER_SMOOTH_LABELS) && light.y == 0.0f) {
    light.x = space.flat_facing;
  }
  return light;
}

FUNCTION vec2 light_at(RESOURCES, Grid space, int kind, Ray ray, float t) {
  return light_of(space, kind, field_at(PASS, space, lighting_filter(kind), point_at(ray, t)), ray.direction);
}

// `field` is the sample at `sample_place`. A segment with no length only starts the trail again, as after a jump.
FUNCTION Trail next_segment(RESOURCES, LayerParams layer, int kind, Ray ray, Trail near, vec4 field, float from,
                            float to) {
  Grid space = layer.grid;
  Trail far = near;
  far.place = place_after(PASS, layer.medium, near.place.border, field.w);
  far.light = has_late_gradient(kind) ? vec2(-1.0f, 0.0f) : light_of(space, kind, field, ray.direction);
  bool crosses_rim = is_hole(near.place.value);
  bool half_known = kind < FILTER_NEAREST && is_hole(near.place.value) != is_hole(field.w);
  if (kind >= FILTER_NEAREST) near = far;
  // Where one end is missing, the other stands for its own half of the way.
  Place known = far.place;
  Place other = near.place;
  if (is_hole(known.value)) known = near.place;
  if (kind >= FILTER_NEAREST || half_known) other = place_after(PASS, layer.medium, known.border, known.value);
  vec4 medium = is_hole(known.value) ? splat4(0.0f) : mean_between(PASS, layer.medium, other, known);
  medium.w *= half_known ? 0.5f * (to - from) : to - from;
  bool clear = medium.w == 0.0f;

  if (NEEDS_GRADIENT && has_late_gradient(kind) && !clear) {
    // Labels among other layers, and smooth ones, are lit where they are sampled.
    bool once = kind == FILTER_SMOOTH_LABELS || (POOLED != 0 && kind == FILTER_NEAREST);
    far.light = light_at(PASS, space, kind, ray, once ? 0.5f * (from + to) : to);
    if (near.light.x < 0.0f) near.light = once ? far.light : light_at(PASS, space, kind, ray, from);
  }
  vec2 light = (near.light + far.light) * 0.5f;
  if ((HOLES != 0 || CUTS != 0) && NEEDS_GRADIENT) {
    if (is_hole(near.place.value) || is_hole(far.place.value)) light *= 2.0f;
    if (clear && to > far.face_at + 1e-3f) {
      far.face = -1.0f;
    } else if (crosses_rim && !clear) {
      far.face = facing(space, missing_around(PASS, space, point_at(ray, from)), ray.direction).x;
      far.face_at = to;
    }
    // The face's light holds for a few steps, and on for as long as the matter is even.
    float own = min(light.y * space.full_light_gradient, 1.0f) * clamp(0.125f * (to - far.face_at) - 0.75f, 0.0f, 1.0f);
    if (far.face >= 0.0f) light.x = mix(far.face, light.x, own);
  }
  if (SHADING == SHADING_STUDIO) light.x = mix(EVEN_FACING, light.x, min(to * 0.125f, 1.0f));
  if (GRADIENT_OPACITY != 0 && (POOLED == 0 || space.full_opacity_gradient > 0.0f)) {
    medium.w *= min(light.y * space.full_opacity_gradient, 1.0f);
    // Skipping must not take a faded segment for an empty one.
    medium.w = max(medium.w, clear ? 0.0f : 1e-30f);
  }
  far.medium = POOLED != 0 && layer.adds != 0 ? medium : join(headlight(xyz(medium), light.x), medium.w);
  return far;
}

// Steps are twice and four times as long where less than these shares of their light reach the eye.
#define DIM 0.13f
#define DARK 0.025f
// Base 2. The light of a thicker step comes from its front, so its mean colour would be wrong.
#define THIN_STEP 0.4f

// Where the next segment ends, after the one from `from` to `to`, at whose start the value was `before`. Only thin
// matter whose value changes slowly gets long steps, so a sheet behind it or within it gets short ones. Long steps end
// on their own multiples, so that it hardly matters where a ray was cut into stretches.
FUNCTION float next_stop(Grid space, int kind, Trail trail, float before, float through, float from, float to) {
  bool calm = kind < FILTER_NEAREST && trail.medium.w > 0.0f && trail.medium.w < THIN_STEP * (to - from) &&
              absolute(trail.place.value - before) < space.calm_change * (to - from);
  if (usually(!calm || through > DIM)) return floor(to) + 1.0f;
  return float((int(to) | (through > DARK ? 1 : 3)) + 1);
}
