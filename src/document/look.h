// What each preset makes of a volume.
#pragma once

#include "data/survey.h"
#include "scene/transfer.h"

namespace splinecast {

struct Look {
  Preset preset = Preset::automatic;  // never `automatic` in a finished look
  std::vector<Knot> medium;           // for compositing and surfaces; opacities are over `opacity_length`
  double opacity_length = 1;
  std::vector<Knot> ramp;  // for slices and projections, which show colour alone
  std::vector<double> levels;
  bool label_colours = false;  // as in Transfer

  // Scans are read in plain grey.
  bool is_scan() const { return preset <= Preset::density || preset == Preset::grey; }
};

Preset preset_for(const Survey& survey);
Look look_of(Preset preset, const Survey& survey);

std::vector<Knot> colour_ramp(std::string_view map, double from, double to);

}  // namespace splinecast
