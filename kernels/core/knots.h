// A transfer function straight from its knots. Knot i is two vec4s of `extras`: its colour, then its value.
#pragma once

FUNCTION vec4 knot_colour(RESOURCES, Medium medium, int i) { return extras[medium.knot_start + 2 * i]; }
FUNCTION float knot_value(RESOURCES, Medium medium, int i) { return extras[medium.knot_start + 2 * i + 1].x; }

// How many knots lie at or below `value`.
FUNCTION int knots_up_to(RESOURCES, Medium medium, float value) {
  int low = 0;
  int high = medium.knot_count;
  while (low < high) {
    int half_way = (low + high) / 2;
    if (knot_value(PASS, medium, half_way) <= value) {
      low = half_way + 1;
    } else {
      high = half_way;
    }
  }
  return low;
}

// `value` lies between knots `next` - 1 and `next`.
FUNCTION vec4 colour_before(RESOURCES, Medium medium, int next, float value) {
  if (next == 0 || next == medium.knot_count) return knot_colour(PASS, medium, max(next - 1, 0));
  float from = knot_value(PASS, medium, next - 1);
  float share = (value - from) / max(knot_value(PASS, medium, next) - from, 1e-37f);
  return mix(knot_colour(PASS, medium, next - 1), knot_colour(PASS, medium, next), share);
}

FUNCTION vec4 colour_at(RESOURCES, Medium medium, float value) {
  return colour_before(PASS, medium, knots_up_to(PASS, medium, value), value);
}

// For the values from `low` to `high`.
FUNCTION float most_opacity(RESOURCES, Medium medium, float low, float high) {
  if (low > high) return 0.0f;
  int first = knots_up_to(PASS, medium, low);
  int end = knots_up_to(PASS, medium, high);
  float most = max(colour_before(PASS, medium, first, low).w, colour_before(PASS, medium, end, high).w);
  for (int i = first; i < end; ++i) most = max(most, knot_colour(PASS, medium, i).w);
  return most;
}

// Whether the opacity is above 0 for any value from `low` to `high`.
FUNCTION bool shows_within(RESOURCES, Medium medium, float low, float high) {
  if (low > high) return false;
  float seen = colour_at(PASS, medium, low).w + colour_at(PASS, medium, high).w;
  int end = knots_up_to(PASS, medium, high);
  for (int i = knots_up_to(PASS, medium, low); i < end && seen == 0.0f; ++i) seen += knot_colour(PASS, medium, i).w;
  return seen > 0.0f;
}

// (colour * depth, depth), with depth the optical depth per step, base 2. An opacity of 1 is opaque within a step.
FUNCTION vec4 absorption(Medium medium, vec4 rgba) {
  float a = rgba.w;
  // The series keeps the digits that 1 - a would lose.
  float per_length = a < 0.01f ? 1.442695f * a * (1.0f + a * (0.5f + a / 3.0f)) : -log2(max(1.0f - a, 6e-8f));
  float depth = max(per_length / medium.steps_per_length, a >= 1.0f ? 24.0f : 0.0f);
  return join(xyz(rgba) * depth, depth);
}

// The mean absorption while the value runs from `a` to `b`, by two Gauss points between each two knots.
FUNCTION vec4 mean_over_knots(RESOURCES, Medium medium, float a, float b) {
  float from = min(a, b);
  float high = max(a, b);
  float width = high - from;
  vec4 sum = splat4(0.0f);
  for (int next = knots_up_to(PASS, medium, from); next <= medium.knot_count; ++next) {
    float to = next < medium.knot_count ? min(high, knot_value(PASS, medium, next)) : high;
    vec4 pair = absorption(medium, colour_before(PASS, medium, next, mix(from, to, 0.21132487f))) +
                absorption(medium, colour_before(PASS, medium, next, mix(from, to, 0.78867513f)));
    sum += pair * (width > 0.0f ? 0.5f * (to - from) / width : 0.5f);
    if (to >= high) break;
    from = to;
  }
  return sum;
}
