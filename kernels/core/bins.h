// Scattered points are sorted into bins of cells, so that those sampled together share their taps in the cache.
// A record holds, for each axis, the cell within its bin over a 24-bit fraction; then the point's index.
#pragma once

#include "core/locate.h"

#define FRACTION_BITS 24
#define FRACTION_STEPS 16777216.0f
#define FRACTION_MASK 0xffffffu

FUNCTION uint pack_axis(int cell, int shift, float t) {
  return (uint((cell + 1) & ((1 << shift) - 1)) << FRACTION_BITS) | min(uint(t * FRACTION_STEPS), FRACTION_MASK);
}

FUNCTION uvec4 record_of(Location at, ivec4 shift, int index) {
  return uvec4(pack_axis(at.cell.x, shift.x, at.t.x), pack_axis(at.cell.y, shift.y, at.t.y),
               pack_axis(at.cell.z, shift.z, at.t.z), uint(index));
}

FUNCTION vec3 fraction_of(uvec4 record) {
  return vec3(float(record.x & FRACTION_MASK), float(record.y & FRACTION_MASK), float(record.z & FRACTION_MASK)) *
         (1.0f / FRACTION_STEPS);
}

// Bins lie in the order of the packed layout: y fastest, then z.
FUNCTION int bin_of(ivec3 cell, ivec4 shift, ivec4 counts) {
  return (((cell.x + 1) >> shift.x) * counts.z + ((cell.z + 1) >> shift.z)) * counts.y + ((cell.y + 1) >> shift.y);
}

FUNCTION ivec3 cell_of(uvec4 record, int bin, ivec4 shift, ivec4 counts) {
  int column = bin / counts.y;
  int x = column / counts.z;
  ivec3 corner = ivec3(x << shift.x, (bin - column * counts.y) << shift.y, (column - x * counts.z) << shift.z);
  return corner - 1 +
         ivec3(int(record.x >> FRACTION_BITS), int(record.y >> FRACTION_BITS), int(record.z >> FRACTION_BITS));
}
