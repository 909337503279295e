// Missing samples. A prefilter would spread them, so they are filled from their neighbours first. Afterwards the last
// bit of each coefficient says whether its sample was missing: see kernels/core/marks.h.
#pragma once

#include "spline/spline_grid.h"

namespace splinecast {

template <typename T>
class Holes {
 public:
  // Replaces each NaN among the samples of `grid`, which are not yet padded. `range` is that of the others.
  Holes(SplineGridOf<T>& grid, Edges edges, Interval range);
  // Once `grid` holds its padded coefficients.
  void mark(SplineGridOf<T>& grid) const;

 private:
  // The index of a sample in the padded grid, where its edges continue it that far.
  std::optional<size_t> neighbour(glm::ivec3 sample, int side, int distance) const;
  glm::ivec3 sample_at(size_t index) const;
  size_t padded_index(glm::ivec3 sample) const;
  T estimate(const SplineGridOf<T>& grid, size_t index, int layer) const;

  glm::ivec3 size_;
  int padding_;
  glm::ivec3 dims_;
  Edges edges_;
  std::vector<uint8_t> layers_;  // by padded index: 0 for a sample that is there, else its steps from the nearest such
};

}  // namespace splinecast
