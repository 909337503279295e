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
  float lean = 0.05f + 0.5f * extinction_at(PASS, p) + max(-dot(inwards, ray.direction), 0.0f);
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
  return 0.16f + 0.5f * open * (1.0f / 6.0f) + 0.62f * lit * (1.0f / 3.0f) * max(0.8f * dot(normal, key) + 0.2f, 0.0f);
}
