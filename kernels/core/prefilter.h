// Turns one line of samples in the writable array `grid` into B-spline coefficients, and pads it.
#include "core/choices.h"

// The host filters many lines at once, with a type that holds a sample of each.
#ifndef SAMPLE
#define SAMPLE scalar
#endif

// Element i is grid[start + i * stride].
STRUCT(Line) {
  address start, stride;
  int count, edge;
};

// Element i of the line as its edges continue it.
FUNCTION SAMPLE extended(RESOURCES, Line line, int i) {
  if (line.count == 1) return grid[line.start];
  SAMPLE offset = 0.0f;
  scalar gain = 1.0f;
  while (i < 0 || i >= line.count) {
    int wall = i < 0 ? 0 : line.count - 1;
    if (line.edge == EDGE_NATURAL) {
      offset = offset + 2.0f * gain * grid[line.start + wall * line.stride];
      gain = -gain;
    }
    int outward = i < 0 ? -1 : 1;
    i = line.edge == EDGE_PERIODIC ? i - outward * line.count
                                   : 2 * wall - i + (line.edge == EDGE_REFLECT ? outward : 0);
  }
  return offset + gain * grid[line.start + i * line.stride];
}

// Its power `reach` is below a scalar's rounding.
STRUCT(Pole) {
  scalar z;
  int reach;
};

// The cubic has one pole, and the quintic two.
FUNCTION Pole pole_of(int kind, int number) {
  Pole pole;
  pole.z = kind != FILTER_QUINTIC ? scalar_constant(-0.26794919243112271)
           : number == 0          ? scalar_constant(-0.43057534709997379)
                                  : scalar_constant(-0.043096288203264654);
  int bits_in_ten_samples = kind != FILTER_QUINTIC ? 19 : number == 0 ? 12 : 45;
  pole.reach = 10 * (scalar_bits + 2) / bits_in_ten_samples + 1;
  return pole;
}

// One step of the recursive filter, in either direction. In this form a constant passes exactly.
FUNCTION SAMPLE recurse(Pole pole, SAMPLE previous, SAMPLE next) { return next + pole.z * (previous - next); }

// The forward filter's output at i.
FUNCTION SAMPLE warm_up(RESOURCES, Line line, Pole pole, int i) {
  SAMPLE forward = extended(PASS, line, i - pole.reach);
  for (int k = pole.reach - 1; k >= 0; --k) forward = recurse(pole, forward, extended(PASS, line, i - k));
  return forward;
}

FUNCTION void apply_pole(RESOURCES, Line line, Pole pole) {
  // The last coefficient sums the forward filter's output beyond the wall, so it is found while the samples stand.
  int last = line.count - 1;
  SAMPLE at_wall = warm_up(PASS, line, pole, last);
  SAMPLE forward = at_wall;
  SAMPLE backward = at_wall;
  scalar weight = 1.0f - pole.z;
  for (int k = 1; k <= pole.reach; ++k) {
    forward = recurse(pole, forward, extended(PASS, line, last + k));
    weight *= pole.z;
    backward = backward + weight * (forward - at_wall);
  }

  forward = warm_up(PASS, line, pole, -1);
  for (int i = 0; i < last; ++i) {
    address at = line.start + i * line.stride;
    forward = recurse(pole, forward, grid[at]);
    grid[at] = forward;
  }
  grid[line.start + last * line.stride] = backward;
  for (int i = last - 1; i >= 0; --i) {
    address at = line.start + i * line.stride;
    backward = recurse(pole, backward, grid[at]);
    grid[at] = backward;
  }
}

FUNCTION void prefilter(RESOURCES, int kind, Line line) {
  for (int number = 0; number < (kind == FILTER_QUINTIC ? 2 : 1); ++number)
    apply_pole(PASS, line, pole_of(kind, number));
}

// Coefficients have the symmetry of their samples, so the same edge rule pads them.
FUNCTION void pad(RESOURCES, Line line, int padding) {
  for (int k = 1; k <= padding; ++k) {
    grid[line.start - k * line.stride] = extended(PASS, line, -k);
    grid[line.start + (line.count - 1 + k) * line.stride] = extended(PASS, line, line.count - 1 + k);
  }
}
