// Any filter along one axis, with its first and second derivatives.
#include "core/weights.h"

// A number for each tap. `low` has the first four. Only FILTER_QUINTIC has six, and `high` is then its last four, so
// that each half is one read. In a row of weights, the two that overlap are 0 there.
STRUCT(Row) { scalar4 low, high; };

STRUCT(Basis) { Row value, slope, curve; };

FUNCTION Row row_of(scalar4 low, scalar4 high) {
  Row row;
  row.low = low;
  row.high = high;
  return row;
}

FUNCTION Row zero_row() { return row_of(scalar4(0.0f, 0.0f, 0.0f, 0.0f), scalar4(0.0f, 0.0f, 0.0f, 0.0f)); }

// a * factor + b
FUNCTION Row scaled_onto(Row a, scalar factor, Row b) {
  return row_of(a.low * factor + b.low, a.high * factor + b.high);
}

FUNCTION scalar tap_of(Row row, int i) {
  if (i >= 4) return i == 4 ? row.high.z : row.high.w;
  return i == 0 ? row.low.x : i == 1 ? row.low.y : i == 2 ? row.low.z : row.low.w;
}

FUNCTION scalar weighed(int kind, Row taps, Row factors) {
  scalar sum = dot(taps.low, factors.low);
  return kind == FILTER_QUINTIC ? sum + taps.high.z * factors.high.z + taps.high.w * factors.high.w : sum;
}

// One step of Horner's rule, for the polynomials and their derivatives together.
FUNCTION Basis next_power(Basis b, scalar t, Row coefficients) {
  b.curve = scaled_onto(b.curve, t, scaled_onto(b.slope, 1.0f, b.slope));
  b.slope = scaled_onto(b.slope, t, b.value);
  b.value = scaled_onto(b.value, t, coefficients);
  return b;
}

// Its first step, from the two highest powers.
FUNCTION Basis highest_powers(scalar t, Row highest, Row next) {
  Basis b;
  b.value = scaled_onto(highest, t, next);
  b.slope = highest;
  b.curve = zero_row();
  return b;
}

FUNCTION Row quintic_row(scalar a, scalar b, scalar c, scalar d, scalar e, scalar f) {
  scalar part = scalar(1) / 120.0f;
  return row_of(scalar4(a, b, c, d) * part, scalar4(0.0f, 0.0f, e, f) * part);
}

// The taps are at -1 to 2, or for FILTER_QUINTIC at -2 to 3.
FUNCTION Basis basis_at(int kind, scalar t) {
  if (kind == FILTER_QUINTIC) {
    Basis b = highest_powers(t, quintic_row(-1.0f, 5.0f, -10.0f, 10.0f, -5.0f, 1.0f),
                             quintic_row(5.0f, -20.0f, 30.0f, -20.0f, 5.0f, 0.0f));
    b = next_power(b, t, quintic_row(-10.0f, 20.0f, 0.0f, -20.0f, 10.0f, 0.0f));
    b = next_power(b, t, quintic_row(10.0f, 20.0f, -60.0f, 20.0f, 10.0f, 0.0f));
    b = next_power(b, t, quintic_row(-5.0f, -50.0f, 0.0f, 50.0f, 5.0f, 0.0f));
    return next_power(b, t, quintic_row(1.0f, 26.0f, 66.0f, 26.0f, 1.0f, 0.0f));
  }
  // The others' polynomials follow from their ends, and the compiler works them out.
  scalar4 none = zero_row().low;
  scalar4 start = weights(kind, kind == FILTER_NEAREST ? t : 0.0f);
  scalar4 rise = kind == FILTER_NEAREST ? none : weights(kind, 1.0f) - start;
  scalar4 first = slopes(kind, 0.0f);
  scalar4 last = slopes(kind, 1.0f);
  Basis b =
      highest_powers(t, row_of(first + last - rise * 2.0f, none), row_of(rise * 3.0f - first * 2.0f - last, none));
  return next_power(next_power(b, t, row_of(first, none)), t, row_of(start, none));
}

// Runs STEP(i) for each tap that the filter `kind` uses, with no loop: see kernels/README.md.
#define EACH_TAP(STEP)          \
  if (kind < FILTER_LINEAR) {   \
    STEP(0);                    \
  }                             \
  STEP(1);                      \
  STEP(2);                      \
  if (kind < FILTER_LINEAR) {   \
    STEP(3);                    \
  }                             \
  if (kind == FILTER_QUINTIC) { \
    STEP(4);                    \
    STEP(5);                    \
  }
