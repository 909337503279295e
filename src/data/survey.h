// What can be told about a volume from its values, for choosing a look.
#pragma once

#include "data/histogram.h"

namespace splinecast {

struct Survey {
  explicit Survey(const Volume& surveyed);

  // `voxel` is one of `held`.
  double value_at(glm::ivec3 voxel) const { return held.value(held.index(voxel.x, voxel.y, voxel.z)); }

  // The value that `share` of those above `floor` lie below; `values.high()` at most.
  double quantile_above(double floor, double share) const;
  // The value that best parts those from `from` to `to` into two classes (Otsu's method).
  double threshold(double from, double to) const;
  // The distance from `zero` beyond which lies `share` of the sum of all distances raised to `power`.
  double level_enclosing(double share, double zero, int power) const;
  // A diverging field's zero: 0 itself where most values are near it, else the median.
  double neutral() const;

  // Tails on both sides of a bulk near 0.
  bool is_signed() const;
  // More of one than noise or ringing would give a density. Its size beside the peaks at nuclei says nothing.
  bool has_negative_part() const;

  // The distinct_labels of `held`. They are found when first asked for.
  const std::vector<Exact>& labels() const;

  const Volume& volume;
  const Volume& held;  // the volume, or its preview
  Distribution values;
  double size = 1;  // the edge of a cube as large as the box, in world units

 private:
  mutable std::optional<std::vector<Exact>> labels_;
};

// `number` is positive. The result is within what a setting may hold.
double rounded_to_figures(double number, int figures);

}  // namespace splinecast
