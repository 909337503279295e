// Soft shadows and ambient occlusion, traced through `extinction`: optical depth per cell of a coarse grid, base 2,
// with an empty border. Directions are in view space. Each refinement takes other ones.
#pragma once

#include "core/ray.h"

#define TAU 6.2831853f

// `p` is in coarse cells.
FUNCTION float extinction_at(RESOURCES, vec3 p) {
  return filtered_3d(extinction, p, splat3(1.0f) / to_vec3(xyz(params.coarse_size))).x;
}

// A length of one cell along `direction`, in the coarse grid.
FUNCTION vec3 cell_step(RESOURCES, vec3 direction) {
  return map_direction(params.coarse_from_view, direction) * params.coarse_scale.w;
}

// Each step is `growth` times the last, starting from one cell.
FUNCTION float transmittance(RESOURCES, vec3 from, vec3 direction, int steps, float growth) {
  vec3 along = cell_step(PASS, direction);
  float depth = 0.0f;
  float reach = 0.0f;
  float stride = 1.0f;
  for (int i = 0; i < steps && depth < 8.0f; ++i) {
    depth += stride * extinction_at(PASS, from + along * (reach + stride * params.sequence.z));
    reach += stride;
    stride *= growth;
  }
  return fast_exp2(-depth);
}

FUNCTION float rise(RESOURCES, vec3 p, vec3 direction) {
  vec3 along = cell_step(PASS, direction);
  return extinction_at(PASS, p + along) - extinction_at(PASS, p - along);
}

// The factor on the colour seen at `depth` along the view ray.
FUNCTION float studio_light(RESOURCES, Ray ray, float depth) {
  vec3 p = map_point(params.coarse_from_view, point_at(ray, depth));
  vec3 inwards = vec3(rise(PASS, p, vec3(1.0f, 0.0f, 0.0f)), rise(PASS, p, vec3(0.0f, 1.0f, 0.0f)),
                      rise(PASS, p, vec3(0.0f, 0.0f, 1.0f)));
  // The normal leans to the eye where it is weak or faces away.
  float lean = 0.05f + 0.5f * extinction_at(PASS, p) + 3.0f * max(-dot(inwards, ray.direction), 0.0f);
  vec3 normal = -normalize(inwards + ray.direction * lean);
  vec3 outside = p + cell_step(PASS, normal * 1.8f - ray.direction * 0.6f);

  vec3 tangent = normalize(cross(normal, vec3(0.0f, 1.0f, 1e-3f)));
  vec3 bitangent = cross(normal, tangent);
  float open = 0.0f;
  for (int i = 0; i < 6; ++i) {
    float radius = sqrt((float(i) + params.sequence.x) * (1.0f / 6.0f));
    float angle = TAU * (float(i) * 0.618034f + params.sequence.y);
    vec3 across = (tangent * cos(angle) + bitangent * sin(angle)) * radius;
    open += transmittance(PASS, outside, across + normal * sqrt(max(1.0f - radius * radius, 0.0f)), 7, 1.45f);
  }

  // A disc of light above the eye's left shoulder.
  vec3 key = vec3(-0.48f, 0.6f, -0.64f);
  float lit = 0.0f;
  for (int i = 0; i < 3; ++i) {
    float angle = TAU * (float(i) + params.sequence.y) * (1.0f / 3.0f);
    vec3 offset = (vec3(0.8f, 0.0f, -0.6f) * cos(angle) + vec3(0.36f, 0.8f, 0.48f) * sin(angle));
    lit += transmittance(PASS, outside, normalize(key + offset * (0.16f * sqrt(params.sequence.x))), 40, 1.06f);
  }
  float light =
      0.16f + 0.5f * open * (1.0f / 6.0f) + 0.62f * lit * (1.0f / 3.0f) * max(0.8f * dot(normal, key) + 0.2f, 0.0f);
  // Held back above 1, so that a pale face that is turned to the light does not burn out.
  return min(light, 0.65f + 0.35f * light);
}

FUNCTION float extinction_along(RESOURCES, Ray ray, float depth) {
  return extinction_at(PASS, map_point(params.coarse_from_view, point_at(ray, depth)));
}

// The same for the mean depth of a medium. Where a thin wall lets much through, that depth lies in the thinner matter
// or the empty space behind it, so the wall's own light is mixed in.
FUNCTION float studio_medium_light(RESOURCES, Ray ray, float depth) {
  float light = studio_light(PASS, ray, depth);
  float cell = params.coarse_scale.w;
  float nearer = max(extinction_along(PASS, ray, depth - 2.0f * cell), 0.1f);
  float behind = 1.0f - extinction_along(PASS, ray, depth) / nearer;
  if (behind <= 0.0f) return light;
  vec2 wall = vec2(0.0f, 0.0f);  // (depth * opacity, opacity), built up back to front
  // No chord of the coarse grid has more cells.
  for (int i = 0; i < 224 && float(i) * cell < depth; ++i) {
    float t = depth - float(i) * cell;
    float through = fast_exp2(-extinction_along(PASS, ray, t));
    wall = vec2(t, 1.0f) * (1.0f - through) + wall * through;
  }
  if (wall.y < 1e-3f) return light;
  return mix(light, studio_light(PASS, ray, wall.x / wall.y - cell),
             min(4.0f * behind, 1.0f) * min(4.0f * wall.y, 1.0f));
}
