// Each filter along one axis: weights of the taps at -1, 0, 1 and 2, for the fraction t between taps 0 and 1.
// `kind` is a FILTER_ constant, so the compiler keeps one branch.
#include "core/choices.h"

FUNCTION scalar4 weights(int kind, scalar t) {
  scalar u = 1.0f - t;
  scalar tt = t * t;
  scalar uu = u * u;
  scalar sixth = scalar(1) / 6.0f;
  if (kind == FILTER_NEAREST) return t < 0.5f ? scalar4(0.0f, 1.0f, 0.0f, 0.0f) : scalar4(0.0f, 0.0f, 1.0f, 0.0f);
  if (kind == FILTER_LINEAR) return scalar4(0.0f, u, t, 0.0f);
  if (kind == FILTER_CATMULL_ROM) {
    return scalar4(-0.5f * t * uu, 1.0f + tt * (1.5f * t - 2.5f), 1.0f + uu * (1.5f * u - 2.5f), -0.5f * u * tt);
  }
  return scalar4(uu * (u * sixth), 4.0f * sixth + tt * (0.5f * t - 1.0f), 4.0f * sixth + uu * (0.5f * u - 1.0f),
                 tt * (t * sixth));
}

// The weights' derivatives by t.
FUNCTION scalar4 slopes(int kind, scalar t) {
  scalar u = 1.0f - t;
  if (kind == FILTER_NEAREST) return scalar4(0.0f, 0.0f, 0.0f, 0.0f);
  if (kind == FILTER_LINEAR) return scalar4(0.0f, -1.0f, 1.0f, 0.0f);
  if (kind == FILTER_CATMULL_ROM) {
    return scalar4(u * (1.5f * t - 0.5f), t * (4.5f * t - 5.0f), u * (5.0f - 4.5f * u), t * (1.5f * t - 1.0f));
  }
  return scalar4(-0.5f * (u * u), t * (1.5f * t - 2.0f), u * (2.0f - 1.5f * u), 0.5f * (t * t));
}
