#pragma once

#include <vector>

#include "data/volume.h"

namespace splinecast {

// Every voxel of a small volume, or `most` scattered evenly through a large one: the same places in the world,
// whatever the order and direction in which the axes are stored.
std::vector<glm::ivec3> scattered_voxels(const Volume& volume, size_t most);

// The values of a volume that are not missing, sorted: all of a small one, an even scatter through a large one.
class Distribution {
 public:
  explicit Distribution(const Volume& volume);

  const std::vector<double>& values() const { return values_; }  // never empty
  double quantile(double share) const;
  double share_below(double value) const;
  double commonest() const { return commonest_; }
  // The range without its outliers. `low` < `high`, even for a constant volume.
  double low() const { return low_; }
  double high() const { return high_; }

  // Of minus each value.
  Distribution negated() const;

  // The share of the values in each of `bins` equal bins from `from` to `to`.
  std::vector<float> histogram(double from, double to, int bins) const;

 private:
  std::vector<double> values_;
  double commonest_ = 0;
  double low_ = 0;
  double high_ = 1;
};

}  // namespace splinecast
