// What each preset makes of a volume.
#pragma once

#include "data/survey.h"
#include "document/label_table.h"
#include "scene/transfer.h"

namespace splinecast {

struct Look {
  Preset preset = Preset::automatic;  // never `automatic` in a finished look
  std::vector<Knot> medium;           // for compositing and surfaces; opacities are over `opacity_length`
  double opacity_length = 1;
  std::vector<Knot> ramp;  // for slices and projections, which show colour alone
  std::vector<double> levels;
  bool label_colours = false;  // as in Transfer
  bool by_sign = false;        // it wants the colour map for signed values

  // Scans are read in plain grey.
  bool is_scan() const { return preset <= Preset::density || preset == Preset::grey; }
};

Preset preset_for(const Survey& survey);
// What is above a `threshold` is clearly seen. `colours` are for the labels that have any.
Look look_of(Preset preset, const Survey& survey, double threshold = 0, const LabelColours& colours = {});

// A statistic or other measurement that is laid over a scan. Nothing is hidden but zero.
Look map_look(const Survey& survey, double threshold);

}  // namespace splinecast
