// Labels with smooth borders. A point has the label that weighs most among the eight samples around it, so that even
// a single voxel keeps a region of its own.
#pragma once

#include "core/taps.h"

// 1 for each tap that has this label, else 0.
FUNCTION vec4 matches(vec4 row, float label) {
  return vec4(row.x == label ? 1.0f : 0.0f, row.y == label ? 1.0f : 0.0f, row.z == label ? 1.0f : 0.0f,
              row.w == label ? 1.0f : 0.0f);
}

FUNCTION Plane plane_matches(Plane p, float label) {
  p.r0 = matches(p.r0, label);
  p.r1 = matches(p.r1, label);
  p.r2 = matches(p.r2, label);
  p.r3 = matches(p.r3, label);
  return p;
}

// (label, its weight): `best`, or the corner `label` if that weighs more.
FUNCTION vec2 heavier(vec2 best, float label, vec4 near, vec4 far, vec4 across, float tz) {
  float weight = mix(dot(matches(near, label), across), dot(matches(far, label), across), tz);
  return weight > best.y ? vec2(label, weight) : best;
}

// A tent over all four taps, and its slope by central differences. They hide the voxels' stairs better than a cubic.
FUNCTION vec4 wide_weights(float t) { return vec4(1.0f - t, 2.0f - t, 1.0f + t, t) * 0.25f; }
FUNCTION vec4 wide_slopes(float t) { return vec4(t - 1.0f, -t, 1.0f - t, t) * 0.5f; }

// The gradient of a region whose taps are 1 inside it and 0 outside.
FUNCTION vec3 region_gradient(Taps region, vec3 t) {
  return xyz(weigh_taps(region, wide_weights(t.x), wide_slopes(t.x), wide_weights(t.y), wide_slopes(t.y),
                        wide_weights(t.z), wide_slopes(t.z)));
}

// vec4(gradient of the label's smoothed region, label)
FUNCTION vec4 label_field(Taps taps, vec3 t) {
  vec4 near = vec4(taps.p1.r1.y, taps.p1.r1.z, taps.p1.r2.y, taps.p1.r2.z);
  vec4 far = vec4(taps.p2.r1.y, taps.p2.r1.z, taps.p2.r2.y, taps.p2.r2.z);
  vec4 across = vec4((1.0f - t.x) * (1.0f - t.y), t.x * (1.0f - t.y), (1.0f - t.x) * t.y, t.x * t.y);
  vec2 best = heavier(vec2(0.0f, -1.0f), near.x, near, far, across, t.z);
  if (best.y <= 0.5f) {
    best = heavier(best, near.y, near, far, across, t.z);
    best = heavier(best, near.z, near, far, across, t.z);
    best = heavier(best, near.w, near, far, across, t.z);
    best = heavier(best, far.x, near, far, across, t.z);
    best = heavier(best, far.y, near, far, across, t.z);
    best = heavier(best, far.z, near, far, across, t.z);
    best = heavier(best, far.w, near, far, across, t.z);
  }
  taps.p0 = plane_matches(taps.p0, best.x);
  taps.p1 = plane_matches(taps.p1, best.x);
  taps.p2 = plane_matches(taps.p2, best.x);
  taps.p3 = plane_matches(taps.p3, best.x);
  return join(region_gradient(taps, t), best.x);
}
