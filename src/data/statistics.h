// What a pass over all the voxels finds.
#pragma once

#include "data/voxel_view.h"

namespace splinecast {

// Of the values that are not missing; all 0 where there are none.
struct Statistics {
  double min = 0;
  double max = 0;
  double mean = 0;
  double rms = 0;  // about the mean, as MRC files define it
  size_t non_finite = 0;
  size_t missing = 0;  // these, and those that stand for no data
};

// Of some values that are not missing.
struct Tally {
  double count = 0;
  double min = INFINITY;
  double max = -INFINITY;
  double mean = 0;
  double squares = 0;  // about the mean
  size_t non_finite = 0;

  void add(const Tally& other);
};

// `values` were read from `voxels` without a mask. They are left in no order.
Tally tally_of_row(const VoxelView& voxels, std::span<double> values);
Statistics measure(const VoxelView& voxels);
// Infinite where there is none.
double least_positive(const VoxelView& voxels);
// Every value that occurs, in order; none at all if one of them is not a whole number.
std::vector<Exact> distinct_labels(const VoxelView& voxels);

}  // namespace splinecast
