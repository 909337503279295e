// The second volume, a plain buffer for OVERLAY_FILTER, at a point in its own indices. NaN outside its box, and where
// it is missing.
#pragma once

#include "core/marks.h"
#include "core/ray.h"

FUNCTION float wrap(float x, float period) { return period > 0.0f ? x - period * floor((x + 0.5f) / period) : x; }

FUNCTION vec4 overlay_as(RESOURCES, int kind, vec3 p) {
  vec4 period = params.overlay.period;
  ivec4 size = params.overlay.size;
  vec3 wrapped = vec3(wrap(p.x, period.x), wrap(p.y, period.y), wrap(p.z, period.z));
  vec3 inside = into_box(size, wrapped);
  if (largest(absolute(inside - wrapped)) > 1e-3f) return no_field();
  vec3 corner = floor(inside);
  ivec3 first = to_ivec3(corner) + (PADDING - 1);
  int start = (first.z * size.y + first.y) * size.x + first.x;
#define OVERLAY_ROW(j, k) load4(overlay_grid, start + ((k)*size.y + (j)) * size.x)
  Taps taps;
  LOAD_TAPS(taps, OVERLAY_ROW);
  if (OVERLAY_HOLES != 0 && is_missing(taps, inside - corner)) return no_field();
  return field_of(kind, interpolate(kind, taps, inside - corner));
}

FUNCTION vec4 overlay_at(RESOURCES, vec3 p) { return overlay_as(PASS, OVERLAY_FILTER, p); }
