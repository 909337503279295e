#pragma once

#include "data/options.h"
#include "data/volume.h"

namespace splinecast {

// Coefficients beyond each wall: what a cubic filter reaches from anywhere in the box.
constexpr int grid_padding = 2;

// The filter's coefficients with the edges written out, so that sampling needs no edge branches. Sample (0, 0, 0) is at
// (2, 2, 2). A sample that is not finite gives a NaN coefficient, and its neighbours treat it as a natural edge.
struct SplineGrid {
  glm::ivec3 size{0};               // the volume's dims plus twice the padding
  LargeVector<float> coefficients;  // first axis fastest
};

// `samples` has the first axis fastest.
SplineGrid make_spline_grid(std::span<const float> samples, glm::ivec3 dims, Filter filter, Edges edges);

// The layout of the `packed` fetch: see packed_index and pack_row in kernels/core/taps.h.
LargeVector<glm::vec4> pack(const SplineGrid& grid, Filter filter);
// Its rows along x, y and z, for a padded grid of `size`.
glm::ivec3 packed_size(glm::ivec3 size);

}  // namespace splinecast
