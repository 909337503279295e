// Pre-integration: the mean of a transfer function while the value runs between two samples, so that a peak narrower
// than a step is neither missed nor banded. `table` holds running sums of (colour * depth, depth) at the borders of
// equal bins. They are integers, so their differences are exact. KNOT_TRANSFER integrates over the knots instead, for
// a function that no table resolves.
#pragma once

#include "core/knots.h"

// A sample's place in the table.
STRUCT(Place) {
  float value;
  int border;  // of its bin, which may lie beyond the table
  ivec4 sum;
};

// The first knot lies in the middle of bin 0.
FUNCTION float bin_position(Medium medium, float value) {
  return clamp((value - medium.first_value) * medium.bins_per_value + 0.5f, -1e9f, 1e9f);
}

FUNCTION ivec4 running_sum(RESOURCES, Medium medium, int border) {
#if KNOT_TRANSFER
  return ivec4(0, 0, 0, 0);
#else
  return table[medium.table_start + clamp(border, 0, medium.bins)];
#endif
}

// It takes the other border of its bin where the nearest is `taken`, so that there is always a bin between two places.
FUNCTION Place place_after(RESOURCES, Medium medium, int taken, float value) {
  int halves = int(floor(2.0f * bin_position(medium, value)));
  int nearest = (halves + 1) >> 1;
  Place place;
  place.value = value;
  place.border = nearest == taken ? (halves | 1) - nearest : nearest;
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
  vec4 sum = to_vec4(b.sum - a.sum);
  if (max(uint(a.border), uint(b.border)) > uint(medium.bins)) sum += beyond_table(medium, a.border, b.border);
  float depth = quotient(sum.w * medium.depth_per_unit, float(b.border - a.border));
#endif
  return join(xyz(sum) * quotient(1.0f, sum.w == 0.0f ? 1.0f : sum.w), depth);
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
