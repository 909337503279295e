// The sky, and spheres of light outside the scene, which hide nothing. Light is gathered both by aiming at one of them
// and by paths that leave the scene. Each way is weighted by its density over the sum of the two.
//
// A sky map has rows from the zenith down, and each texel is (radiance, the chance of it or an earlier one).
#pragma once

#include "core/ray.h"
#include "core/scattering.h"

STRUCT(Arrival) {
  vec3 direction;
  vec3 radiance;
  float density;  // per solid angle, with the chance of its light
};

// In texels.
FUNCTION vec2 sky_place(RESOURCES, vec3 direction) {
  vec3 d = map_direction(params.sky_from_path, direction);
  return vec2((0.5f - arc_tangent(d.y, d.x + 1e-20f) * (0.5f / PI)) * float(params.sky_width),
              acos(clamp(d.z, -1.0f, 1.0f)) * (1.0f / PI) * float(params.sky_height));
}

FUNCTION int sky_texel(RESOURCES, int x, int y) {
  return clamp(y, 0, params.sky_height - 1) * params.sky_width + (x + params.sky_width) % params.sky_width;
}

// Of the zenith's angle, at the top of a row.
FUNCTION float sky_cosine(RESOURCES, int row) { return cos(PI * float(row) / float(params.sky_height)); }

// (radiance, density)
FUNCTION vec4 sky_light(RESOURCES, int texel) {
  vec4 word = extras[params.sky_start + texel];
  float chance = word.w - (texel > 0 ? extras[params.sky_start + texel - 1].w : 0.0f);
  float half_row = 0.5f * PI / float(params.sky_height);
  float band = 4.0f * PI * sin(half_row * float(texel / params.sky_width * 2 + 1)) * sin(half_row);
  return join(xyz(word), params.sky.w * chance * float(params.sky_width) / band);
}

// What the camera sees of it.
FUNCTION vec3 sky_in_view(RESOURCES, vec3 direction) {
  if (SKY_MAP == 0) return xyz(params.sky);
  vec2 place = sky_place(PASS, direction) - vec2(0.5f, 0.5f);
  vec2 low = floor(place);
#define SKY_AT(i, j) xyz(extras[params.sky_start + sky_texel(PASS, int(low.x) + (i), int(low.y) + (j))])
  return mix(mix(SKY_AT(0, 0), SKY_AT(1, 0), place.x - low.x), mix(SKY_AT(0, 1), SKY_AT(1, 1), place.x - low.x),
             place.y - low.y);
}

// (the direction to a sphere, 1 less the cosine of the angle that its radius takes)
FUNCTION vec4 cone_to(vec4 sphere, vec3 from) {
  vec3 to = xyz(sphere) - from;
  float inverse = inverse_sqrt(dot(to, to));
  float sine = min(sphere.w * inverse, 1.0f);
  return join(to * inverse, 1.0f - fast_sqrt(1.0f - sine * sine));
}

// Along a ray that has left the scene, whose direction was picked with `density`.
FUNCTION vec3 light_met(RESOURCES, Ray ray, float density) {
  vec3 sum = xyz(params.sky);
  if (SKY_MAP != 0) {
    vec2 place = sky_place(PASS, ray.direction);
    vec4 sky = sky_light(PASS, sky_texel(PASS, int(place.x), int(place.y)));
    sum = xyz(sky) * (density / (density + sky.w));
  }
  for (int i = 0; i < LIGHTS; ++i) {
    vec4 cone = cone_to(params.light_places[i], ray.origin);
    if (1.0f - dot(xyz(cone), ray.direction) < cone.w)
      sum += xyz(params.light_powers[i]) * (density / (density + params.light_powers[i].w / (2.0f * PI * cone.w)));
  }
  return sum;
}

// `u` picks the light, and with what is left of it the place on that light.
FUNCTION Arrival light_aimed_at(RESOURCES, vec3 from, vec2 u, float fine) {
  Arrival arrival;
  if (SKY_MAP != 0 && (LIGHTS == 0 || u.x < params.sky.w)) {
    int low = 0;
    for (int high = params.sky_width * params.sky_height - 1; low < high;) {
      int middle = (low + high) / 2;
      bool later = extras[params.sky_start + middle].w <= fine;
      low = later ? middle + 1 : low;
      high = later ? high : middle;
    }
    int row = low / params.sky_width;
    float z = mix(sky_cosine(PASS, row), sky_cosine(PASS, row + 1), u.x / params.sky.w);
    float angle = 2.0f * PI * (0.5f - (float(low - row * params.sky_width) + u.y) / float(params.sky_width));
    Affine turn = params.sky_from_path;
    arrival.direction =
        (xyz(turn.x) * cos(angle) + xyz(turn.y) * sin(angle)) * sqrt(max(1.0f - z * z, 0.0f)) + xyz(turn.z) * z;
    vec4 sky = sky_light(PASS, low);
    arrival.radiance = xyz(sky);
    arrival.density = sky.w;
    return arrival;
  }
  float rest = u.x - params.sky.w;
  vec4 place = params.light_places[0];
  vec4 power = params.light_powers[0];
  for (int i = 1; i < LIGHTS; ++i) {
    if (rest < power.w) break;
    rest -= power.w;
    place = params.light_places[i];
    power = params.light_powers[i];
  }
  vec4 cone = cone_to(place, from);
  arrival.direction = direction_about(xyz(cone), 1.0f - cone.w * min(rest / power.w, 1.0f), u.y);
  arrival.radiance = xyz(power);
  arrival.density = power.w / (2.0f * PI * cone.w);
  return arrival;
}
