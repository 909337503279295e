#pragma once

#include "spline/coding.h"

namespace splinecast {

// Coefficients beyond each wall: what a cubic filter reaches from anywhere in the box.
constexpr int grid_padding = 2;
inline int padding_of(Filter filter) { return filter == Filter::quintic ? grid_padding + 1 : grid_padding; }

// The filter's coefficients with the edges written out, so that sampling needs no edge branches. Sample (0, 0, 0) is at
// `padding` on each axis.
template <typename T>
struct SplineGridOf {
  glm::ivec3 size{0};           // the volume's dims plus twice the padding
  LargeVector<T> coefficients;  // first axis fastest; one component after another
  bool has_holes = false;       // the coefficients carry marks: see spline/holes.h
  int padding = grid_padding;
};
using SplineGrid = SplineGridOf<float>;

// Either all components have a `fill_range`, or none has.
template <typename T>
SplineGridOf<T> make_spline_grid(std::span<const SampleRows> components, glm::ivec3 dims, Filter filter, Edges edges);
inline SplineGrid make_spline_grid(const SampleRows& samples, glm::ivec3 dims, Filter filter, Edges edges) {
  return make_spline_grid<float>({&samples, 1}, dims, filter, edges);
}

// The layout of the `packed` fetch: see packed_index and pack_row in kernels/core/taps.h.
LargeVector<glm::vec4> pack(const SplineGrid& grid, Filter filter);
// Its rows along x, y and z, for a padded grid of `size`.
glm::ivec3 packed_size(glm::ivec3 size);

}  // namespace splinecast
