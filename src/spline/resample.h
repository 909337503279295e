// A volume's field on another grid.
#pragma once

#include "base/progress.h"
#include "data/options.h"
#include "data/volume.h"

namespace splinecast {

struct Regridding {
  glm::ivec3 dims{1};
  glm::dmat4 old_from_new{1};  // voxel indices
  bool keeps_period = false;
};

// These fill the same box. Along a periodic axis the first sample keeps its place, and the period stays whole.
Regridding regrid_to_dims(const Volume& volume, Edges edges, glm::dvec3 dims);
Regridding regrid_to_spacing(const Volume& volume, Edges edges, glm::dvec3 spacing);
// The grid of `model`, placed by its own world coordinates.
Regridding regrid_like(const Volume& volume, const GridInfo& model);

// Samples outside the old box are NaN, or 0 among labels. `nearest` keeps the stored type where that can say so.
Volume resampled(Volume volume, const Regridding& grid, Filter filter, Edges edges, const Progress& progress = {});

}  // namespace splinecast
