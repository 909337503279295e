// The 4 x 4 x 4 coefficients around a cell, and the field that they define in it. Nothing here reads memory.
// A result is vec4(gradient per voxel, value). Taps that a filter does not use are never loaded: the compiler drops
// them.
#pragma once

#include "core/weights.h"

// Rows run along x, at y = -1 to 2; planes lie at z = -1 to 2.
STRUCT(Plane) { vec4 r0, r1, r2, r3; };
STRUCT(Taps) { Plane p0, p1, p2, p3; };

FUNCTION vec4 blend_rows(Plane p, vec4 w) { return p.r0 * w.x + p.r1 * w.y + p.r2 * w.z + p.r3 * w.w; }

FUNCTION Plane blend_planes(Taps taps, vec4 w) {
  Plane p;
  p.r0 = taps.p0.r0 * w.x + taps.p1.r0 * w.y + taps.p2.r0 * w.z + taps.p3.r0 * w.w;
  p.r1 = taps.p0.r1 * w.x + taps.p1.r1 * w.y + taps.p2.r1 * w.z + taps.p3.r1 * w.w;
  p.r2 = taps.p0.r2 * w.x + taps.p1.r2 * w.y + taps.p2.r2 * w.z + taps.p3.r2 * w.w;
  p.r3 = taps.p0.r3 * w.x + taps.p1.r3 * w.y + taps.p2.r3 * w.z + taps.p3.r3 * w.w;
  return p;
}

// Each row holds taps 0 and 1 as (value, difference); y0z1 is the row at y = 0 and z = 1.
FUNCTION vec4 trilinear(vec2 y0z0, vec2 y1z0, vec2 y0z1, vec2 y1z1, vec3 t) {
  vec2 by_y0 = y1z0 - y0z0;
  vec2 by_y1 = y1z1 - y0z1;
  vec2 z0 = y0z0 + by_y0 * t.y;
  vec2 by_z = y0z1 + by_y1 * t.y - z0;
  vec2 by_y = by_y0 + (by_y1 - by_y0) * t.z;
  vec2 row = z0 + by_z * t.z;
  return vec4(row.y, by_y.x + by_y.y * t.x, by_z.x + by_z.y * t.x, row.x + row.y * t.x);
}

FUNCTION vec2 middle(vec4 row) { return vec2(row.y, row.z - row.y); }

// Of the two middle rows of the two middle planes.
FUNCTION vec4 nearest_row(Taps taps, vec3 t) {
  vec4 low = t.y < 0.5f ? taps.p1.r1 : taps.p1.r2;
  vec4 high = t.y < 0.5f ? taps.p2.r1 : taps.p2.r2;
  return t.z < 0.5f ? low : high;
}

// From the weights w and slopes d along each axis. Whole rows are blended first and x comes last, which suits a CPU's
// vector registers.
FUNCTION vec4 weigh_taps(Taps taps, vec4 wx, vec4 dx, vec4 wy, vec4 dy, vec4 wz, vec4 dz) {
  Plane plane = blend_planes(taps, wz);
  vec4 by_z = blend_rows(blend_planes(taps, dz), wy);
  vec4 by_y = blend_rows(plane, dy);
  vec4 row = blend_rows(plane, wy);
  return vec4(dot(row, dx), dot(by_y, wx), dot(by_z, wx), dot(row, wx));
}

FUNCTION vec4 interpolate(int kind, Taps taps, vec3 t) {
  if (kind == FILTER_NEAREST) {
    vec4 row = nearest_row(taps, t);
    return vec4(0.0f, 0.0f, 0.0f, t.x < 0.5f ? row.y : row.z);
  }
  if (kind == FILTER_LINEAR) {
    return trilinear(middle(taps.p1.r1), middle(taps.p1.r2), middle(taps.p2.r1), middle(taps.p2.r2), t);
  }
  return weigh_taps(taps, weights(kind, t.x), slopes(kind, t.x), weights(kind, t.y), slopes(kind, t.y),
                    weights(kind, t.z), slopes(kind, t.z));
}

// The spline of FILTER_LOG_CUBIC is of the field's logarithm, base 2.
FUNCTION float from_spline(int kind, float spline) { return kind == FILTER_LOG_CUBIC ? exp2(spline) : spline; }
FUNCTION float to_spline(int kind, float value) { return kind == FILTER_LOG_CUBIC ? log2(max(value, 1e-37f)) : value; }

FUNCTION vec4 field_of(int kind, vec4 spline) {
  return kind == FILTER_LOG_CUBIC ? join(xyz(spline) * 0.69314718f, 1.0f) * exp2(spline.w) : spline;
}

// The packed layout stores a row for every cell. For the cubic filters it is the row's polynomial in t.x, lowest power
// first: value and slope then take 5 multiply-adds, not 8, and x needs no weights.
FUNCTION vec4 pack_row(int kind, vec4 row) {
  if (kind >= FILTER_LINEAR) return row;
  // Differences keep the digits of a small variation on a large offset.
  vec4 d = row - splat4(row.y);
  float start = dot(d, weights(kind, 0.0f));
  float rise = dot(d, weights(kind, 1.0f)) - start;
  float slope0 = dot(d, slopes(kind, 0.0f));
  float slope1 = dot(d, slopes(kind, 1.0f));
  return vec4(row.y + start, slope0, 3.0f * rise - 2.0f * slope0 - slope1, slope0 + slope1 - 2.0f * rise);
}

// Rows along each axis of the packed layout. y and z are rounded up, so that a step in z is 3 rows on from a multiple
// of 8 and a step in x is 2: neighbouring cells then lie in different banks of a GPU's cache.
FUNCTION ivec3 packed_size(ivec3 size) {
  return ivec3(size.x - 3, size.y + ((3 - size.y) & 7), size.z + ((6 - size.z) & 7));
}

// Of the row whose tap -1 is the padded grid's (x, y, z). y is fastest, so a plane's four rows are 64 adjacent bytes.
FUNCTION int packed_index(ivec3 size, int x, int y, int z) {
  ivec3 rows = packed_size(size);
  return (x * rows.z + z) * rows.y + y;
}

// (value, slope)
FUNCTION vec2 along_packed_row(vec4 a, float t) {
  float b2 = a.w * t + a.z;
  float b1 = b2 * t + a.y;
  return vec2(b1 * t + a.x, (a.w * t + b2) * t + b1);
}

// (slope in x, slope in y, value)
FUNCTION vec3 across_packed_plane(Plane p, float tx, vec4 wy, vec4 dy) {
  vec2 r0 = along_packed_row(p.r0, tx);
  vec2 r1 = along_packed_row(p.r1, tx);
  vec2 r2 = along_packed_row(p.r2, tx);
  vec2 r3 = along_packed_row(p.r3, tx);
  vec2 row = r0 * wy.x + r1 * wy.y + r2 * wy.z + r3 * wy.w;
  return vec3(row.y, r0.x * dy.x + r1.x * dy.y + r2.x * dy.z + r3.x * dy.w, row.x);
}

FUNCTION vec4 interpolate_packed(int kind, Taps taps, vec3 t) {
  if (kind >= FILTER_LINEAR) return interpolate(kind, taps, t);
  vec4 wy = weights(kind, t.y);
  vec4 dy = slopes(kind, t.y);
  vec4 wz = weights(kind, t.z);
  vec4 dz = slopes(kind, t.z);
  vec3 p0 = across_packed_plane(taps.p0, t.x, wy, dy);
  vec3 p1 = across_packed_plane(taps.p1, t.x, wy, dy);
  vec3 p2 = across_packed_plane(taps.p2, t.x, wy, dy);
  vec3 p3 = across_packed_plane(taps.p3, t.x, wy, dy);
  vec3 sum = p0 * wz.x + p1 * wz.y + p2 * wz.z + p3 * wz.w;
  return vec4(sum.x, sum.y, p0.z * dz.x + p1.z * dz.y + p2.z * dz.z + p3.z * dz.w, sum.z);
}

// Fills `taps` from ROW(j, k), the row at y = j - 1 and z = k - 1.
#define LOAD_PLANE(plane, ROW, k) \
  (plane).r0 = ROW(0, k);         \
  (plane).r1 = ROW(1, k);         \
  (plane).r2 = ROW(2, k);         \
  (plane).r3 = ROW(3, k)
#define LOAD_TAPS(taps, ROW)     \
  LOAD_PLANE((taps).p0, ROW, 0); \
  LOAD_PLANE((taps).p1, ROW, 1); \
  LOAD_PLANE((taps).p2, ROW, 2); \
  LOAD_PLANE((taps).p3, ROW, 3)

FUNCTION Taps zero_taps() {
#define ZERO_ROW(j, k) splat4(0.0f)
  Taps taps;
  LOAD_TAPS(taps, ZERO_ROW);
  return taps;
}
