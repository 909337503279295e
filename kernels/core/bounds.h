// A cell's range of the spline, from its Bezier points. The samples' own range would be unsafe, and the coefficients'
// range would skip nothing on noisy data. What is all missing gets a range whose ends are swapped.
#pragma once

#include "core/bezier.h"
#include "core/cells.h"
#include "core/sampler.h"

STRUCT(Extremes) { vec4 low, high; };

FUNCTION Extremes with_row(Extremes extremes, vec4 row) {
  extremes.low = min(extremes.low, row);
  extremes.high = max(extremes.high, row);
  return extremes;
}

FUNCTION Extremes with_plane(Extremes extremes, Plane p) {
  return with_row(with_row(with_row(with_row(extremes, p.r0), p.r1), p.r2), p.r3);
}

FUNCTION Plane bezier_plane(Plane p, Plane w) {
  Plane points;
  points.r0 = apply_rows(w, blend_rows(p, w.r0));
  points.r1 = apply_rows(w, blend_rows(p, w.r1));
  points.r2 = apply_rows(w, blend_rows(p, w.r2));
  points.r3 = apply_rows(w, blend_rows(p, w.r3));
  return points;
}

FUNCTION vec2 range_of(Extremes e) {
  return vec2(min(min(e.low.x, e.low.y), min(e.low.z, e.low.w)), max(max(e.high.x, e.high.y), max(e.high.z, e.high.w)));
}

FUNCTION vec2 no_range() { return vec2(3.4e38f, -3.4e38f); }
FUNCTION vec2 joined(vec2 a, vec2 b) { return vec2(min(a.x, b.x), max(a.y, b.y)); }

FUNCTION vec2 cell_bounds(RESOURCES, ivec3 size, ivec3 cell) {
  Taps taps = load_taps(PASS, size, cell);
  if (HOLES != 0 && interpolate(FILTER_LINEAR, marks_of_taps(taps), splat3(0.5f)).w == 1.0f) return no_range();
  // Trilinear's bounds hold for `nearest` too.
  Plane w = bezier_weights(FILTER == FILTER_NEAREST ? FILTER_LINEAR : FILTER, 0.0f, 1.0f);
  Extremes points;
  points.low = splat4(3e38f);
  points.high = splat4(-3e38f);
  Extremes coefficients = with_plane(with_plane(points, taps.p1), taps.p2);
  if (FILTER < FILTER_LINEAR) coefficients = with_plane(with_plane(coefficients, taps.p0), taps.p3);
  points = with_plane(points, bezier_plane(blend_planes(taps, w.r0), w));
  points = with_plane(points, bezier_plane(blend_planes(taps, w.r1), w));
  points = with_plane(points, bezier_plane(blend_planes(taps, w.r2), w));
  points = with_plane(points, bezier_plane(blend_planes(taps, w.r3), w));

  // The texture unit's 8-bit weights move a cubic's reads by up to 1/256 of a cell along each axis. The margin also
  // covers rounding, and the nudge in core/blocks.h.
  vec2 spread = range_of(coefficients);
  float margin = (spread.y - spread.x) * (FILTER < FILTER_LINEAR ? 0.012f : 0.003f) +
                 2e-6f * max(absolute(spread.x), absolute(spread.y));
  return range_of(points) + vec2(-margin, margin);
}
