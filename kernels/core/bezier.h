// A filter's weights in Bezier form. A polynomial stays within the range of its Bezier points.
#pragma once

#include "core/taps.h"

// Row i is the taps' weights for Bezier point i of the stretch from fraction a to fraction b.
FUNCTION Plane bezier_weights(int kind, float a, float b) {
  float third = (b - a) * (1.0f / 3.0f);
  Plane points;
  points.r0 = weights(kind, a);
  points.r3 = weights(kind, b);
  points.r1 = points.r0 + slopes(kind, a) * third;
  points.r2 = points.r3 - slopes(kind, b) * third;
  return points;
}

FUNCTION vec4 apply_rows(Plane m, vec4 v) { return vec4(dot(m.r0, v), dot(m.r1, v), dot(m.r2, v), dot(m.r3, v)); }
