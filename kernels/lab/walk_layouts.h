// Ways to read the 64 taps that the sampler does not use: with another axis INNERMOST, from a BRICKED buffer, or
// FOUR_WIDE, from a texture whose texel holds four neighbours along x.
#include "core/taps.h"

// From the order of reading, innermost first, to (x, y, z); and back.
#if INNERMOST == 0
#define TO_GRID(type, a, b, c) type(a, b, c)
#define FROM_GRID(v) (v)
#elif INNERMOST == 1
#define TO_GRID(type, a, b, c) type(c, a, b)
#define FROM_GRID(v) vec3((v).y, (v).z, (v).x)
#else
#define TO_GRID(type, a, b, c) type(b, c, a)
#define FROM_GRID(v) vec3((v).z, (v).x, (v).y)
#endif

FUNCTION float tap(RESOURCES, ivec3 at) {
#if FETCH == FETCH_TEXTURE
  return texel_3d(grid, at).x;
#elif BRICKED
  // Bricks of 4 x 4 x 4. Each axis has its own term, so the compiler finds 12 of them, not 192.
  int row = (params.size.x + 3) / 4 * 64;
  int plane = (params.size.y + 3) / 4 * row;
  return grid[((at.z >> 2) * plane + (at.z & 3) * 16) + ((at.y >> 2) * row + (at.y & 3) * 4) +
              ((at.x >> 2) * 64 + (at.x & 3))];
#else
  return grid[(at.z * params.size.y + at.y) * params.size.x + at.x];
#endif
}

FUNCTION vec4 take(RESOURCES, vec3 point, int k) {
  vec3 cell = floor(point);
  vec3 t = point - cell;
  ivec3 first = to_ivec3(cell) + (PADDING - 1);
#define TAP(a, b, c) tap(PASS, first + TO_GRID(ivec3, a, b, c))
#if FOUR_WIDE
#define ROW(b, c) texel_3d(grid, first + ivec3(0, b, c))
#else
#define ROW(b, c) vec4(TAP(0, b, c), TAP(1, b, c), TAP(2, b, c), TAP(3, b, c))
#endif
  Taps taps;
  LOAD_TAPS(taps, ROW);
  vec4 result = interpolate(FILTER, taps, FROM_GRID(t));
  return join(TO_GRID(vec3, result.x, result.y, result.z), result.w);
}

#include "lab/walk.h"
