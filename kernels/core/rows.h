// What the passes over the rows of `layer_table` share.
#pragma once

#include "core/knots.h"
#include "core/volume.h"

// FILTERS has a bit for each filter in use. Where there is only one, it is FILTER.
FUNCTION int filter_of(LayerParams layer) { return FILTERS == (1 << FILTER) ? FILTER : layer.filter_kind; }

// The colour of the row `painter` at a point, or `own` where it has none. Near the rim of its data it is continued,
// since a surface often lies just there.
FUNCTION vec3 painted(RESOURCES, int painter, vec3 voxel, vec3 own) {
  LayerParams layer = layer_table[painter];
  vec3 p = map_point(layer.grid.from_voxel, voxel);
  vec3 inside = min(max(p, xyz(layer.grid.low)), xyz(layer.grid.high));
  if (!(largest(absolute(inside - p)) <= 1e-3f)) return own;
  vec3 corner = floor(inside);
  Taps taps = taps_at(PASS, layer.grid, corner);
  int kind = min(layer.filter_kind, FILTER_NEAREST);
  if (HOLES != 0 &&
      interpolate(kind == FILTER_NEAREST ? kind : FILTER_BSPLINE, marks_of_taps(taps), inside - corner).w > 0.9999f)
    return own;
  vec4 rgba = colour_at(PASS, layer.medium, from_spline(kind, interpolate(kind, taps, inside - corner).w));
  return rgba.w > 0.0f ? xyz(rgba) : own;
}
