// In a grid with missing samples, the last bit of each coefficient says whether its sample is one of them. The
// coefficients themselves go on smoothly through the gaps.
#pragma once

#include "core/taps.h"

FUNCTION bool has_mark(float coefficient) { return (bits_of(coefficient) & 1u) != 0u; }

// A marked 0 would be a denormal, which a GPU may flush.
FUNCTION float with_mark(float coefficient, bool missing) {
  if (!missing) return from_bits(bits_of(coefficient) & 0xfffffffeu);
  return from_bits(bits_of(absolute(coefficient) < 1e-37f ? 1e-37f : coefficient) | 1u);
}

// A point is missing where its nearest sample is.
FUNCTION bool is_missing(Taps taps, vec3 t) {
  vec4 row = nearest_row(taps, t);
  return has_mark(t.x < 0.5f ? row.y : row.z);
}

FUNCTION vec4 no_field() { return splat4(from_bits(0x7fc00000u)); }

// 1 for each tap that is missing, else 0.
FUNCTION vec4 marks_of(vec4 row) {
  return vec4(has_mark(row.x) ? 1.0f : 0.0f, has_mark(row.y) ? 1.0f : 0.0f, has_mark(row.z) ? 1.0f : 0.0f,
              has_mark(row.w) ? 1.0f : 0.0f);
}

FUNCTION vec4 with_marks(vec4 row, vec4 marks) {
  return vec4(with_mark(row.x, marks.x > 0.0f), with_mark(row.y, marks.y > 0.0f), with_mark(row.z, marks.z > 0.0f),
              with_mark(row.w, marks.w > 0.0f));
}

FUNCTION Plane marks_of_plane(Plane p) {
  p.r0 = marks_of(p.r0);
  p.r1 = marks_of(p.r1);
  p.r2 = marks_of(p.r2);
  p.r3 = marks_of(p.r3);
  return p;
}

FUNCTION Taps marks_of_taps(Taps taps) {
  taps.p0 = marks_of_plane(taps.p0);
  taps.p1 = marks_of_plane(taps.p1);
  taps.p2 = marks_of_plane(taps.p2);
  taps.p3 = marks_of_plane(taps.p3);
  return taps;
}
