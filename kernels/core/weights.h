// Each filter along one axis: weights of the taps at -1, 0, 1 and 2, for the fraction t between taps 0 and 1.
// `kind` is a FILTER_ constant, so the compiler keeps one branch.
#pragma once

#include "core/choices.h"

FUNCTION vec4 weights(int kind, float t) {
  float u = 1.0f - t;
  float tt = t * t;
  float uu = u * u;
  if (kind == FILTER_NEAREST) return t < 0.5f ? vec4(0.0f, 1.0f, 0.0f, 0.0f) : vec4(0.0f, 0.0f, 1.0f, 0.0f);
  if (kind == FILTER_LINEAR) return vec4(0.0f, u, t, 0.0f);
  if (kind == FILTER_CATMULL_ROM) {
    return vec4(-0.5f * t * uu, 1.0f + tt * (1.5f * t - 2.5f), 1.0f + uu * (1.5f * u - 2.5f), -0.5f * u * tt);
  }
  return vec4(uu * (u * (1.0f / 6.0f)), 2.0f / 3.0f + tt * (0.5f * t - 1.0f), 2.0f / 3.0f + uu * (0.5f * u - 1.0f),
              tt * (t * (1.0f / 6.0f)));
}

// The weights' derivatives by t.
FUNCTION vec4 slopes(int kind, float t) {
  float u = 1.0f - t;
  if (kind == FILTER_NEAREST) return splat4(0.0f);
  if (kind == FILTER_LINEAR) return vec4(0.0f, -1.0f, 1.0f, 0.0f);
  if (kind == FILTER_CATMULL_ROM) {
    return vec4(u * (1.5f * t - 0.5f), t * (4.5f * t - 5.0f), u * (5.0f - 4.5f * u), t * (1.5f * t - 1.0f));
  }
  return vec4(-0.5f * (u * u), t * (1.5f * t - 2.0f), u * (2.0f - 1.5f * u), 0.5f * (t * t));
}
