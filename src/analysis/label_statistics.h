// What a volume holds within each label of another.
#pragma once

#include "scene/scene.h"

namespace splinecast {

struct LabelStatistics {
  Exact label = 0;
  std::string name;
  size_t voxels = 0;  // of the measured layer, missing ones too
  double volume = 0;  // of those, in the cube of its unit
  Tally values;
};

// In order, without the label 0. Each voxel of the layer `measured` counts for the label that its centre lies in.
// `warnings` gets what the user should know of that.
std::vector<LabelStatistics> statistics_by_label(const Scene& scene, const LayerVolumes& volumes, size_t measured,
                                                 size_t labels, std::vector<std::string>& warnings,
                                                 const Progress& progress = {});
std::string statistics_as_csv(const std::vector<LabelStatistics>& rows);

}  // namespace splinecast
