// Four answers at each point: trilinear by the texture unit and by float weights, then the same for the B-spline.
#include "core/sampler.h"

// Exact at both ends.
FUNCTION float lerp_twice_fused(float a, float b, float t) { return fma(t, b, fma(-t, a, a)); }

FUNCTION float lerp_row(vec4 row, float t) { return lerp_twice_fused(row.y, row.z, t); }

FUNCTION void run(RESOURCES, ivec3 id) {
  if (id.x >= params.size.w) return;
  ivec3 size = xyz(params.size);
  ivec3 cell = xyz(cells[id.x]);
  vec3 t = xyz(fractions[id.x]);

#define TAP(i, j, k) texel_3d(grid, cell + (PADDING - 1) + ivec3(i, j, k)).x
#define ROW(j, k) vec4(TAP(0, j, k), TAP(1, j, k), TAP(2, j, k), TAP(3, j, k))
  Taps taps;
  LOAD_TAPS(taps, ROW);
  float low = lerp_twice_fused(lerp_row(taps.p1.r1, t.x), lerp_row(taps.p1.r2, t.x), t.y);
  float high = lerp_twice_fused(lerp_row(taps.p2.r1, t.x), lerp_row(taps.p2.r2, t.x), t.y);

  answers[id.x] = vec4(sample_as(PASS, FILTER_LINEAR, size, cell, t).w, lerp_twice_fused(low, high, t.z),
                       sample_as(PASS, FILTER_BSPLINE, size, cell, t).w, interpolate(FILTER_BSPLINE, taps, t).w);
}
