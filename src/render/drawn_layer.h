#pragma once

#include "render/layer_uses.h"
#include "render/pass_kernels.h"
#include "render/resident_volume.h"
#include "render/transfer_table.h"

namespace splinecast {

// One use of a layer, as the kernels get it.
class DrawnLayer {
 public:
  // `first` is the first layer's grid, and `step` is in its world units. The transfer function is added to `tables`.
  DrawnLayer(const Scene& scene, LayerUse its_use, ResidentVolume& its_resident, const GridInfo& first, double step,
             TransferTables& tables);

  // For the part `core` of `brick`, in the layer's own voxels, and for the copy of it that lies `shift` of them away.
  language::LayerParams params_for(const Brick& brick, const VoxelBox& core, glm::dvec3 shift = glm::dvec3(0)) const;
  // Holds `own`, which is in its own voxels.
  VoxelBox in_first_voxels(const VoxelBox& own) const { return own.mapped(glm::inverse(own_from_voxel_)); }

  LayerUse use;
  ResidentVolume* resident;
  VoxelBox box;  // the part that is drawn, in its own voxels
  LayerChoices choices;

 private:
  glm::dmat4 own_from_voxel_;  // from the first layer's voxels
  glm::dmat3 own_per_step_;    // its voxels for a step along each of the world's axes
  double value_range_ = 1;     // in codes: the span against which a gradient counts as large
  language::LayerParams params_{};
};

}  // namespace splinecast
