#pragma once

#include "spline/spline_grid.h"

namespace splinecast {

// What the exported sampler reads. It is in C order with x first, as NumPy keeps arrays, so that it can be uploaded as
// it is. A missing sample has a NaN for its coefficient. Components follow one another, and `shape` is that of one.
struct CoefficientArray {
  std::vector<int64_t> shape;
  LargeVector<float> plain;
  LargeVector<glm::vec4> packed;

  CoefficientArray(std::span<const Volume> components, Filter filter, Fetch fetch, Edges edges);
  std::string_view bytes() const;
};

}  // namespace splinecast
