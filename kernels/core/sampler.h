// The field from the slot `grid`, for the FILTER and FETCH defined. `size` is the padded grid's. A point is `cell` + t
// in the volume's indices, with cell from -1 to n - 1 and t from 0 to 1. A result is vec4(gradient per voxel, value),
// and with HOLES it is NaN where the point is missing. `sample_as` and `sample_taps` give the spline: see `field_of`.
#pragma once

#include "core/marks.h"

FUNCTION Taps load_taps(RESOURCES, ivec3 size, ivec3 cell) {
  ivec3 first = cell + (PADDING - 1);
#if FETCH <= FETCH_TEXTURE
#define GRID_TEXEL(i, j, k) texel_3d(grid, first + ivec3(i, j, k)).x
#define GRID_ROW(j, k) vec4(GRID_TEXEL(0, j, k), GRID_TEXEL(1, j, k), GRID_TEXEL(2, j, k), GRID_TEXEL(3, j, k))
#elif FETCH == FETCH_ROW_TEXTURE
#define GRID_ROW(j, k) texel_3d(grid, first + ivec3(0, j, k))
#elif FETCH == FETCH_BUFFER
  int start = (first.z * size.y + first.y) * size.x + first.x;
#define GRID_ROW(j, k) load4(grid, start + ((k) * size.y + (j)) * size.x)
#else
  int start = packed_index(size, first.x, first.y, first.z);
#define GRID_ROW(j, k) load_near(grid, start + (k) * packed_size(size).y, j)
#endif
  Taps taps;
  LOAD_TAPS(taps, GRID_ROW);
  return taps;
}

#if FETCH == FETCH_HARDWARE

FUNCTION float filtered(RESOURCES, vec3 inverse_size, float x, float y, float z) {
  return filtered_3d(grid, vec3(x, y, z), inverse_size).x;
}

// Two neighbouring taps whose weights have one sign are one linear read: (weight, weight, position, position).
FUNCTION vec4 pair_taps(vec4 w, float tap0) {
  float low = w.x + w.y;
  float high = w.z + w.w;
  return vec4(low, high, tap0 - 1.0f + quotient(w.y, low), tap0 + 1.0f + quotient(w.w, high));
}

FUNCTION float four_reads(RESOURCES, vec3 inverse_size, vec4 x, vec4 y, float z) {
  return y.x * (x.x * filtered(PASS, inverse_size, x.z, y.z, z) + x.y * filtered(PASS, inverse_size, x.w, y.z, z)) +
         y.y * (x.x * filtered(PASS, inverse_size, x.z, y.w, z) + x.y * filtered(PASS, inverse_size, x.w, y.w, z));
}

FUNCTION float eight_reads(RESOURCES, vec3 inverse_size, vec4 x, vec4 y, vec4 z) {
  return z.x * four_reads(PASS, inverse_size, x, y, z.z) + z.y * four_reads(PASS, inverse_size, x, y, z.w);
}

FUNCTION vec4 sample_as(RESOURCES, int kind, ivec3 size, ivec3 cell, vec3 t) {
  vec3 scale = splat3(1.0f) / to_vec3(size);
  vec3 low = to_vec3(cell) + splat3(float(PADDING) + 0.5f);
  if (kind == FILTER_NEAREST || HOLES != 0) {
    ivec3 up = ivec3(t.x < 0.5f ? 0 : 1, t.y < 0.5f ? 0 : 1, t.z < 0.5f ? 0 : 1);
    float nearest = texel_3d(grid, cell + up + PADDING).x;
    if (HOLES != 0 && has_mark(nearest)) return no_field();
    if (kind == FILTER_NEAREST) return vec4(0.0f, 0.0f, 0.0f, nearest);
  }
  if (kind == FILTER_LINEAR) {
    vec3 p = low + t;
    return vec4(filtered(PASS, scale, low.x + 1.0f, p.y, p.z) - filtered(PASS, scale, low.x, p.y, p.z),
                filtered(PASS, scale, p.x, low.y + 1.0f, p.z) - filtered(PASS, scale, p.x, low.y, p.z),
                filtered(PASS, scale, p.x, p.y, low.z + 1.0f) - filtered(PASS, scale, p.x, p.y, low.z),
                filtered(PASS, scale, p.x, p.y, p.z));
  }
  vec4 x = pair_taps(weights(kind, t.x), low.x);
  vec4 y = pair_taps(weights(kind, t.y), low.y);
  vec4 z = pair_taps(weights(kind, t.z), low.z);
  return vec4(eight_reads(PASS, scale, pair_taps(slopes(kind, t.x), low.x), y, z),
              eight_reads(PASS, scale, x, pair_taps(slopes(kind, t.y), low.y), z),
              eight_reads(PASS, scale, x, y, pair_taps(slopes(kind, t.z), low.z)), eight_reads(PASS, scale, x, y, z));
}

#else

// For taps from `load_taps`, which a caller may keep while it stays in the cell.
FUNCTION vec4 sample_taps(RESOURCES, int kind, Taps taps, vec3 t) {
  if (HOLES != 0 && is_missing(taps, t)) return no_field();
  return FETCH == FETCH_PACKED ? interpolate_packed(kind, taps, t) : interpolate(kind, taps, t);
}

// `kind` is FILTER, or FILTER_LINEAR on a grid made for FILTER_NEAREST.
FUNCTION vec4 sample_as(RESOURCES, int kind, ivec3 size, ivec3 cell, vec3 t) {
  return sample_taps(PASS, kind, load_taps(PASS, size, cell), t);
}

#endif

// A caller that uses only `.w` pays only for the value.
FUNCTION vec4 sample_field(RESOURCES, ivec3 size, ivec3 cell, vec3 t) {
  return field_of(FILTER, sample_as(PASS, FILTER, size, cell, t));
}

// For points that lie far apart. A compiler spreads the reads among the arithmetic to save registers, and the cache
// then loses a line between two reads of it. Reads in a branch of their own stay together. No grid fails the test.
FUNCTION vec4 sample_scattered(RESOURCES, int kind, ivec3 size, ivec3 cell, vec3 t) {
#if FETCH == FETCH_HARDWARE
  return field_of(kind, sample_as(PASS, kind, size, cell, t));
#else
  Taps taps = zero_taps();
  if (cell.x < size.x) taps = load_taps(PASS, size, cell);
  return field_of(kind, sample_taps(PASS, kind, taps, t));
#endif
}
