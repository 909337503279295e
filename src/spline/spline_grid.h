#pragma once

#include "spline/coding.h"

namespace splinecast {

// Coefficients beyond each wall: what a cubic filter reaches from anywhere in the box.
constexpr int grid_padding = 2;

// The filter's coefficients with the edges written out, so that sampling needs no edge branches. Sample (0, 0, 0) is at
// (2, 2, 2).
struct SplineGrid {
  glm::ivec3 size{0};               // the volume's dims plus twice the padding
  LargeVector<float> coefficients;  // first axis fastest
  bool has_holes = false;           // the coefficients carry marks: see spline/holes.h
};

SplineGrid make_spline_grid(const SampleRows& samples, glm::ivec3 dims, Filter filter, Edges edges);

// The layout of the `packed` fetch: see packed_index and pack_row in kernels/core/taps.h.
LargeVector<glm::vec4> pack(const SplineGrid& grid, Filter filter);
// Its rows along x, y and z, for a padded grid of `size`.
glm::ivec3 packed_size(glm::ivec3 size);

}  // namespace splinecast
