// A benchmark's work: each item of a square samples at a series of points, and sums the results. The host makes every
// length a multiple of a power of two, so that it and every device find exactly the same points.
#pragma once

STRUCT(WalkParams) {
  vec4 origin;  // w: the spacing of random points, of which there are 65,536 along each axis
  vec4 across;  // from one item's first point to that of the next in its row
  vec4 down;    // and to that in the next row
  vec4 stride;  // from step to step
  ivec4 size;   // of the padded grid; w is the square's side, in items
  int first_row, rows, first_step, steps;
};

FUNCTION uint scramble(uint x) {
  x = (x ^ (x >> 15)) * 0x2c1b3c6du;
  x = (x ^ (x >> 12)) * 0x297a2d39u;
  return x ^ (x >> 15);
}

// An item has at most 64 of these.
FUNCTION vec3 random_point(WalkParams walk, int x, int y, int k) {
  uint a = scramble(uint((y * walk.size.w + x) * 64 + k + 1));
  uint b = scramble(a);
  return xyz(walk.origin) + vec3(float(a >> 16), float(b >> 16), float(b & 0xffffu)) * walk.origin.w;
}

FUNCTION vec3 ray_point(WalkParams walk, int x, int y, int k) {
  return xyz(walk.origin) + xyz(walk.across) * float(x) + xyz(walk.down) * float(y) + xyz(walk.stride) * float(k);
}
