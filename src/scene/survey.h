// What can be told about a volume from its values, for choosing a look.
#pragma once

#include "scene/histogram.h"

namespace splinecast {

struct Survey {
  explicit Survey(const Volume& surveyed);

  // The value that `share` of those above `floor` lie below; `values.high()` at most.
  double quantile_above(double floor, double share) const;
  // The value that best parts those from `from` to `to` into two classes (Otsu's method).
  double threshold(double from, double to) const;
  // A diverging field's zero: 0 itself where most values are near it, else the median.
  double neutral() const;

  // Regions of one whole number each.
  bool has_labels() const;
  // Peaks for air and for water, with little between.
  bool has_hounsfield_units() const;
  // Tails on both sides of a bulk near 0.
  bool is_signed() const;

  const Volume& volume;
  Distribution values;
  double size = 1;  // the edge of a cube as large as the box, in world units
};

}  // namespace splinecast
