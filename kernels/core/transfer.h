// Pre-integration: the mean of a transfer function while the value runs between two samples, so that a peak narrower
// than a step is neither missed nor banded. `table` holds running sums of (colour * depth, depth) at the borders of
// equal bins. They are integers, so their differences are exact. KNOT_TRANSFER integrates over the knots instead, for
// a function that no table resolves.
#pragma once

#include "core/knots.h"

// A sample's place in the table.
STRUCT(Place) {
  float value;
  int border;  // the nearest, which may lie beyond the table
  ivec4 sum;
};

// The first knot lies in the middle of bin 0.
FUNCTION float bin_position(Medium medium, float value) {
  return clamp((value - medium.first_value) * medium.bins_per_value + 0.5f, -1e9f, 1e9f);
}

FUNCTION ivec4 running_sum(RESOURCES, Medium medium, int border) {
  return table[medium.table_start + clamp(border, 0, medium.bins)];
}

FUNCTION Place place_of(RESOURCES, Medium medium, float value) {
  Place place;
  place.value = value;
  place.border = int(floor(bin_position(medium, value) + 0.5f));
  place.sum = running_sum(PASS, medium, place.border);
  return place;
}

// What the bins between borders `from` and `to` add where they lie beyond the table.
FUNCTION vec4 beyond_table(Medium medium, int from, int to) {
  return medium.below * float(min(to, 0) - min(from, 0)) +
         medium.above * float(max(to, medium.bins) - max(from, medium.bins));
}

// (colour, optical depth per step, base 2)
FUNCTION vec4 mean_between(RESOURCES, Medium medium, Place a, Place b) {
#if KNOT_TRANSFER
  vec4 sum = mean_over_knots(PASS, medium, a.value, b.value);
  float depth = sum.w;
#else
  if (a.border == b.border) {
    a.border += bin_position(medium, b.value) >= float(b.border) ? 1 : -1;
    a.sum = running_sum(PASS, medium, a.border);
  }
  vec4 sum = to_vec4(b.sum - a.sum);
  if (max(uint(a.border), uint(b.border)) > uint(medium.bins)) sum += beyond_table(medium, a.border, b.border);
  float depth = quotient(sum.w * medium.depth_per_unit, float(b.border - a.border));
#endif
  return join(xyz(sum) * quotient(1.0f, sum.w == 0.0f ? 1.0f : sum.w), depth);
}

// The same where the value at an end may be missing. The other end then stands for its own half of the way.
FUNCTION vec4 mean_where_known(RESOURCES, Medium medium, Place a, Place b) {
  bool cut = is_nan(a.value) || is_nan(b.value);
  if (is_nan(a.value)) a = b;
  if (is_nan(b.value)) b = a;
  if (is_nan(a.value)) return splat4(0.0f);
  vec4 mean = mean_between(PASS, medium, a, b);
  return join(xyz(mean), cut ? 0.5f * mean.w : mean.w);
}

// Whether `mean_between` can be above 0 for values from `low` to `high`.
FUNCTION bool absorbs_within(RESOURCES, Medium medium, float low, float high) {
#if KNOT_TRANSFER
  return shows_within(PASS, medium, low, high);
#else
  if (low > high) return false;
  int from = int(floor(bin_position(medium, low)));
  int to = int(floor(bin_position(medium, high))) + 1;
  return running_sum(PASS, medium, to).w != running_sum(PASS, medium, from).w ||
         beyond_table(medium, from, to).w > 0.0f;
#endif
}
