// Where light goes from a point in a medium or on a surface. All directions have length 1.
#pragma once

#include "core/extremes.h"

#define PI 3.14159265f
// Of the highlight, which is a power of the cosine about the mirror's direction.
#define GLOSS 70.0f

STRUCT(Scatterer) {
  vec3 albedo;
  vec3 normal;  // towards the ray; 0 in a medium
  vec3 ahead;   // the ray's direction
  float coat;   // the share of the light that a surface's clear coat reflects
};

FUNCTION bool is_surface(Scatterer at) { return SURFACES != 0 && dot(at.normal, at.normal) > 0.5f; }
FUNCTION vec3 mirrored(Scatterer at) { return at.ahead - at.normal * (2.0f * dot(at.ahead, at.normal)); }
FUNCTION float luminance(vec3 colour) { return dot(colour, vec3(0.2126f, 0.7152f, 0.0722f)); }

// A surface's colour is meant for a screen, so it is squared to give a share of light.
FUNCTION Scatterer as_surface(Scatterer at, vec3 normal) {
  float grazing = 1.0f - min(absolute(dot(normal, at.ahead)), 1.0f);
  at.normal = dot(normal, at.ahead) > 0.0f ? -normal : normal;
  at.albedo = at.albedo * at.albedo * 0.92f;
  at.coat = 0.05f + 0.5f * grazing * grazing * grazing * grazing * grazing;
  return at;
}

// At an angle to `axis`, and a share `turn` of the way around it.
FUNCTION vec3 direction_about(vec3 axis, float cosine, float turn) {
  float side = axis.z < 0.0f ? -1.0f : 1.0f;
  float a = quotient(-1.0f, side + axis.z);
  float b = axis.x * axis.y * a;
  vec3 first = vec3(1.0f + side * axis.x * axis.x * a, side * b, -side * axis.x);
  vec3 second = vec3(b, side + axis.y * axis.y * a, -axis.y);
  float angle = 2.0f * PI * turn - PI;
  vec3 direction = axis * cosine +
                   (first * fast_cos(angle) + second * fast_sin(angle)) * fast_sqrt(max(1.0f - cosine * cosine, 0.0f));
  return direction * inverse_sqrt(dot(direction, direction));
}

// (the share of the light from `direction` that reaches the ray, the density with which `scattered` picks it), both
// per solid angle. `g` is Henyey and Greenstein's.
FUNCTION vec4 scattering(Scatterer at, float g, vec3 direction) {
  if (!is_surface(at)) {
    float inverse = inverse_sqrt(max(1.0f + g * g - 2.0f * g * dot(at.ahead, direction), 1e-5f));
    return join(at.albedo, 1.0f) * ((1.0f - g * g) * inverse * inverse * inverse * (0.25f / PI));
  }
  float cosine = dot(at.normal, direction);
  float matt = (1.0f - at.coat) * max(cosine, 0.0f) * (1.0f / PI);
  float glossy = at.coat * (GLOSS + 1.0f) * (0.5f / PI) *
                 fast_exp2(GLOSS * fast_log2(clamp(dot(mirrored(at), direction), 1e-6f, 1.0f)));
  return join(cosine > 0.0f ? at.albedo * matt + splat3(glossy) : splat3(0.0f), max(matt + glossy, 1e-20f));
}

FUNCTION vec3 scattered(Scatterer at, float g, vec2 u) {
  vec3 axis = at.ahead;
  // The inverse of the phase function's distribution, in a form that holds at g = 0 too.
  float s = 2.0f * u.x - 1.0f;
  float spread = quotient(1.0f, 1.0f + g * s);
  float cosine = (s + g) * spread + 0.5f * g * (1.0f - g * g) * (1.0f - s * s) * spread * spread;
  if (is_surface(at)) {
    bool glossy = u.x < at.coat;
    float rest = glossy ? u.x / at.coat : (u.x - at.coat) / (1.0f - at.coat);
    axis = glossy ? mirrored(at) : at.normal;
    cosine = fast_exp2(fast_log2(max(rest, 1e-8f)) * (glossy ? 1.0f / (GLOSS + 1.0f) : 0.5f));
  }
  return direction_about(axis, cosine, u.y);
}
