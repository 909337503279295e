// Turns one line of samples in the writable array `grid` into cubic B-spline coefficients, and pads it.
#pragma once

#include "core/choices.h"

// The host filters many lines at once, with a type that holds a sample of each.
#ifndef SAMPLE
#define SAMPLE float
#endif

// Element i is grid[start + i * stride].
STRUCT(Line) { int start, stride, count, edge; };

// Element i of the line as its edges continue it.
FUNCTION SAMPLE extended(RESOURCES, Line line, int i) {
  if (line.count == 1) return grid[line.start];
  SAMPLE offset = 0.0f;
  float gain = 1.0f;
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

// sqrt(3) - 2. Its 14th power is below a float's rounding.
#define PREFILTER_POLE (-0.26794919243112270f)
#define PREFILTER_REACH 14

// One step of the recursive filter, in either direction. In this form a constant passes exactly.
FUNCTION SAMPLE recurse(SAMPLE previous, SAMPLE next) { return next + PREFILTER_POLE * (previous - next); }

// The forward filter's output at i.
FUNCTION SAMPLE warm_up(RESOURCES, Line line, int i) {
  SAMPLE forward = extended(PASS, line, i - PREFILTER_REACH);
  for (int k = PREFILTER_REACH - 1; k >= 0; --k) forward = recurse(forward, extended(PASS, line, i - k));
  return forward;
}

FUNCTION void prefilter(RESOURCES, Line line) {
  // The last coefficient sums the forward filter's output beyond the wall, so it is found while the samples stand.
  int last = line.count - 1;
  SAMPLE at_wall = warm_up(PASS, line, last);
  SAMPLE forward = at_wall;
  SAMPLE backward = at_wall;
  float weight = 1.0f - PREFILTER_POLE;
  for (int k = 1; k <= PREFILTER_REACH; ++k) {
    forward = recurse(forward, extended(PASS, line, last + k));
    weight *= PREFILTER_POLE;
    backward = backward + weight * (forward - at_wall);
  }

  forward = warm_up(PASS, line, -1);
  for (int i = 0; i < last; ++i) {
    int at = line.start + i * line.stride;
    forward = recurse(forward, grid[at]);
    grid[at] = forward;
  }
  grid[line.start + last * line.stride] = backward;
  for (int i = last - 1; i >= 0; --i) {
    int at = line.start + i * line.stride;
    backward = recurse(backward, grid[at]);
    grid[at] = backward;
  }
}

// Coefficients have the symmetry of their samples, so the same edge rule pads them.
FUNCTION void pad(RESOURCES, Line line) {
  for (int k = 1; k <= PADDING; ++k) {
    grid[line.start - k * line.stride] = extended(PASS, line, -k);
    grid[line.start + (line.count - 1 + k) * line.stride] = extended(PASS, line, line.count - 1 + k);
  }
}
