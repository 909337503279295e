// Extinction for the path tracer, as optical depth per step in base 2, and bounds on it that hold through a block.
#pragma once

#include "core/blocks.h"
#include "core/knots.h"

// 8 per voxel in base e, which lets 0.03% through. Denser matter would look the same, and take paths longer to cross.
FUNCTION float most_extinction(Grid space) { return 11.54f * space.voxels_per_step; }

FUNCTION float extinction_of(LayerParams layer, float opacity) {
  return min(absorption(layer.medium, splat4(opacity)).w, most_extinction(layer.grid));
}

// For a range of the spline.
FUNCTION float majorant_of(RESOURCES, LayerParams layer, vec2 range) {
  vec2 values = value_range(layer.filter_kind, range);
  return extinction_of(layer, most_opacity(PASS, layer.medium, values.x, values.y));
}
