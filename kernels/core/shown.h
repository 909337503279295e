// Whether a range of a layer's values can change the picture. The host asks too, before it loads pages.
#pragma once

#include "core/knots.h"

FUNCTION bool has_level_within(RESOURCES, Medium levels, float low, float high) {
  bool found = false;
  for (int i = 0; i < levels.knot_count; ++i) {
    float level = knot_value(PASS, levels, i);
    found = found || (low <= level && level <= high);
  }
  return found;
}

// `shows` is a SHOWS_ constant. Beyond its knots, a projection has one colour.
FUNCTION bool is_shown(RESOURCES, Medium medium, int shows, float low, float high) {
  if (shows == SHOWS_OPAQUE) return shows_within(PASS, medium, low, high);
  if (shows == SHOWS_LEVELS) return has_level_within(PASS, medium, low, high);
  if (shows == SHOWS_HIGHEST) return high >= knot_value(PASS, medium, 0);
  if (shows == SHOWS_LOWEST) return low <= knot_value(PASS, medium, medium.knot_count - 1);
  return true;
}
