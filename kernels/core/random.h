// Random numbers that depend only on the seed, the pixel and the number of the path.
#pragma once

// PCG's output function.
FUNCTION uint scrambled(uint state) {
  uint word = ((state >> ((state >> 28) + 4u)) ^ state) * 277803737u;
  return (word >> 22) ^ word;
}

FUNCTION uint next_state(uint state) { return state * 747796405u + 2891336453u; }
FUNCTION uint hashed(uint a, uint b) { return scrambled(next_state(a + scrambled(next_state(b)))); }

// From 0 to just under 1.
FUNCTION float unit_float(uint word) { return float(word >> 8) * 5.9604645e-8f; }

// Two numbers of 16 bits, which is enough for a direction.
FUNCTION vec2 unit_pair(uint word) {
  return vec2(float(word >> 16) + 0.5f, float(word & 65535u) + 0.5f) * 1.5258789e-5f;
}

// The choices that matter most are spread evenly over a pixel's paths. Each goes in its own irrational strides, the
// fractions of the roots of primes, from a start that differs between pixels.
#define EVEN_PIXEL 0x6a09e667u, 0xbb67ae85u
#define EVEN_LENS 0x3c6ef372u, 0xa54ff53bu
#define EVEN_LIGHT 0x9e3779b9u, 0x510e527fu
#define EVEN_BOUNCE 0x9b05688du, 0x5be0cd19u

FUNCTION vec2 even_pair(uint pixel, int path, uint first_stride, uint second_stride) {
  uint start = scrambled(pixel * first_stride);
  return vec2(unit_float(start + uint(path) * first_stride), unit_float((start << 16) + uint(path) * second_stride));
}
