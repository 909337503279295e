// The field along a ray within one cell is a polynomial of degree 9. Subdividing its Bezier form finds the first
// crossing of a level, however brief.
#pragma once

#include "core/bezier.h"

STRUCT(Polynomial) { float points[10]; };

// Bezier points times their binomials multiply as ordinary coefficients do.
FUNCTION Plane times_binomials(Plane w) {
  w.r1 *= 3.0f;
  w.r2 *= 3.0f;
  return w;
}

// Degree 6: points 0 to 3, then 4 to 6.
STRUCT(Sextic) { vec4 low, high; };

FUNCTION Sextic plane_along(Plane plane, Plane wx, Plane wy) {
  Plane rows;
  rows.r0 = apply_rows(wx, plane.r0);
  rows.r1 = apply_rows(wx, plane.r1);
  rows.r2 = apply_rows(wx, plane.r2);
  rows.r3 = apply_rows(wx, plane.r3);
  vec4 a = blend_rows(rows, wy.r0);
  vec4 b = blend_rows(rows, wy.r1);
  vec4 c = blend_rows(rows, wy.r2);
  vec4 d = blend_rows(rows, wy.r3);
  Sextic sextic;
  sextic.low = vec4(a.x, a.y + b.x, a.z + b.y + c.x, a.w + b.z + c.y + d.x);
  sextic.high = vec4(b.w + c.z + d.y, c.w + d.z, d.w, 0.0f);
  return sextic;
}

// The field from fraction `a` to fraction `b` of the cell.
FUNCTION Polynomial along_segment(int kind, Taps taps, vec3 a, vec3 b) {
  Plane wx = times_binomials(bezier_weights(kind, a.x, b.x));
  Plane wy = times_binomials(bezier_weights(kind, a.y, b.y));
  Plane wz = times_binomials(bezier_weights(kind, a.z, b.z));
  Sextic s0 = plane_along(taps.p0, wx, wy);
  Sextic s1 = plane_along(taps.p1, wx, wy);
  Sextic s2 = plane_along(taps.p2, wx, wy);
  Sextic s3 = plane_along(taps.p3, wx, wy);
  // z[i] is point i of the four planes, blended by each of the four points of the z weights.
  vec4 z0 = apply_rows(wz, vec4(s0.low.x, s1.low.x, s2.low.x, s3.low.x));
  vec4 z1 = apply_rows(wz, vec4(s0.low.y, s1.low.y, s2.low.y, s3.low.y));
  vec4 z2 = apply_rows(wz, vec4(s0.low.z, s1.low.z, s2.low.z, s3.low.z));
  vec4 z3 = apply_rows(wz, vec4(s0.low.w, s1.low.w, s2.low.w, s3.low.w));
  vec4 z4 = apply_rows(wz, vec4(s0.high.x, s1.high.x, s2.high.x, s3.high.x));
  vec4 z5 = apply_rows(wz, vec4(s0.high.y, s1.high.y, s2.high.y, s3.high.y));
  vec4 z6 = apply_rows(wz, vec4(s0.high.z, s1.high.z, s2.high.z, s3.high.z));
  Polynomial p;
  p.points[0] = z0.x;
  p.points[1] = (z1.x + z0.y) * (1.0f / 9.0f);
  p.points[2] = (z2.x + z1.y + z0.z) * (1.0f / 36.0f);
  p.points[3] = (z3.x + z2.y + z1.z + z0.w) * (1.0f / 84.0f);
  p.points[4] = (z4.x + z3.y + z2.z + z1.w) * (1.0f / 126.0f);
  p.points[5] = (z5.x + z4.y + z3.z + z2.w) * (1.0f / 126.0f);
  p.points[6] = (z6.x + z5.y + z4.z + z3.w) * (1.0f / 84.0f);
  p.points[7] = (z6.y + z5.z + z4.w) * (1.0f / 36.0f);
  p.points[8] = (z6.z + z5.w) * (1.0f / 9.0f);
  p.points[9] = z6.w;
  return p;
}

// (lowest point, highest point)
FUNCTION vec2 hull(Polynomial p) {
  vec2 range = vec2(p.points[0], p.points[0]);
  for (int i = 1; i < 10; ++i) range = vec2(min(range.x, p.points[i]), max(range.y, p.points[i]));
  return range;
}

FUNCTION bool stays_within(vec2 range, vec2 bracket) { return range.x >= bracket.x && range.y <= bracket.y; }

STRUCT(Split) {
  vec2 first_hull;
  Polynomial rest;
};

// De Casteljau's construction, at `share` of the way.
FUNCTION Split split_at(Polynomial p, float share) {
  Split split;
  split.first_hull = vec2(p.points[0], p.points[0]);
#define CASTELJAU_ROUND(count)                                                              \
  for (int i = 0; i < (count); ++i) p.points[i] += (p.points[i + 1] - p.points[i]) * share; \
  split.first_hull = vec2(min(split.first_hull.x, p.points[0]), max(split.first_hull.y, p.points[0]))
  CASTELJAU_ROUND(9);
  CASTELJAU_ROUND(8);
  CASTELJAU_ROUND(7);
  CASTELJAU_ROUND(6);
  CASTELJAU_ROUND(5);
  CASTELJAU_ROUND(4);
  CASTELJAU_ROUND(3);
  CASTELJAU_ROUND(2);
  CASTELJAU_ROUND(1);
  split.rest = p;
  return split;
}

// (where from 0 to 1 the polynomial first leaves the bracket, the level that it crosses), or x > 1 if it does not.
FUNCTION vec2 first_exit(Polynomial p, vec2 bracket) {
  float start = 0.0f;
  float width = 0.5f;
  bool advanced = false;
  while (start < 1.0f && !stays_within(hull(p), bracket)) {
    width = min(width, 1.0f - start);
    Split split = split_at(p, width / (1.0f - start));
    if (stays_within(split.first_hull, bracket)) {
      p = split.rest;
      start += width;
      // Two clear pieces in a row mean that the ray has passed what it grazed.
      if (advanced) width *= 2.0f;
      advanced = true;
    } else {
      if (width < 1e-3f) return vec2(start + 0.5f * width, split.first_hull.x < bracket.x ? bracket.x : bracket.y);
      width *= 0.5f;
      advanced = false;
    }
  }
  return vec2(2.0f, 0.0f);
}
