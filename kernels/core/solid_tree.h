// Solids in a tree of boxes, from `tree_start` of `extras`, in the order of a walk through it. A solid is two words, as
// in core/solid.h. A box is (low corner, minus the number of words within it) and (high corner, 0).
#pragma once

#include "core/solid.h"

FUNCTION Solid solid_at(RESOURCES, int word) {
  Solid solid;
  solid.start = xyz(extras[word]);
  solid.radius = extras[word].w;
  solid.span = length(xyz(extras[word + 1]));
  solid.direction = xyz(extras[word + 1]) * reciprocal(solid.span);
  return solid;
}

STRUCT(SolidHit) {
  float t;
  int word;  // negative for none
  int visits;
};

FUNCTION SolidHit first_solid(RESOURCES, Ray ray) {
  SolidHit hit;
  hit.t = FAR;
  hit.word = -1;
  hit.visits = 0;
  for (int word = params.tree_start; word < params.tree_end; word += 2) {
    vec4 first = extras[word];
    ++hit.visits;
    if (first.w < 0.0f) {
      vec2 part = cross_box(ray, xyz(first), xyz(extras[word + 1]));
      if (max(part.x, 0.0f) > min(part.y, hit.t)) word += int(-first.w);
    } else {
      float t = enter_solid(solid_at(PASS, word), ray).w;
      hit.word = t > 0.0f && t < hit.t ? word : hit.word;
      hit.t = t > 0.0f ? min(t, hit.t) : hit.t;
    }
  }
  return hit;
}
