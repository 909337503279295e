// Splines are made of floats. A coding takes values to floats that keep their detail, and results back again.
#pragma once

#include <functional>
#include <memory>
#include <utility>

#include "data/options.h"
#include "data/volume.h"

namespace splinecast {

// A value is `offset` + `scale` * code. For ordinary data the code is the value itself.
struct Coding {
  double offset = 0;
  double scale = 1;
  // For labels that floats cannot tell apart: a code is then an index into this.
  std::shared_ptr<const std::vector<Exact>> labels;
  // Above 0 for `log-cubic`, whose spline is of the codes' logarithms, base 2. Smaller codes are raised to this.
  double least = 0;

  bool is_plain() const { return offset == 0 && scale == 1 && !labels; }
  double code(Exact value) const;
  Exact value(double code) const;
  // What the spline passes through.
  double sample(double value) const;
};

// The coding of a weighted sum of components, none with labels. `shares` gets what multiplies the codes of each: at
// most 1, so that weights in any unit fit a float.
inline Coding mixed(std::span<const Coding> components, const double* weights, double* shares) {
  double offset = 0, scale = 0;
  for (size_t c = 0; c < components.size(); ++c) {
    shares[c] = weights[c] * components[c].scale;
    offset += weights[c] * components[c].offset;
    scale += std::abs(shares[c]);
  }
  // The one share of a logarithmic spline must be 1.
  if (components.size() == 1) return {offset, std::exchange(shares[0], 1)};
  const double inverse = 1 / std::max(scale, std::numeric_limits<double>::min());
  for (size_t c = 0; c < components.size(); ++c) shares[c] *= inverse;
  return {offset, scale};
}

// Never with a table of labels, so that a kernel can undo it.
Coding linear_coding(const VoxelView& voxels, const Statistics& statistics, Filter filter);
Coding coding_for(const Volume& volume, Filter filter);

// The samples of one component that a spline is made from, a row at a time, so that they never lie in memory beside it.
struct SampleRows {
  // Row y + z * dims.y; NaN where a sample is missing. Several threads may call it at once.
  std::function<void(size_t row, std::span<float> samples)> read;
  std::function<void(size_t row, std::span<double> samples)> read_doubles;
  // The range of the samples if any is missing, here or in another part of the same volume.
  std::optional<Interval> fill_range;

  SampleRows() = default;
  // Finite floats, with the first axis fastest.
  SampleRows(const std::vector<float>& floats);
  SampleRows(const VoxelView& voxels, const Statistics& statistics, const Coding& coding);
};

}  // namespace splinecast
