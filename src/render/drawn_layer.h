#pragma once

#include "render/pass_kernels.h"
#include "render/transfer_table.h"
#include "render/view.h"
#include "render/volume_store.h"

namespace splinecast {

// One use of a layer, as the kernels get it.
class DrawnLayer {
 public:
  // `first` is the first layer's grid, and `step` is in its world units. The transfer function is added to `tables`.
  DrawnLayer(const Scene& scene, LayerUse its_use, const DeviceVolumes& volumes, const GridInfo& first, double step,
             TransferTables& tables);

  // For the part `core` of the copy of it that lies `shift` away. Both are in the layer's own voxels.
  language::LayerParams params_for(const Level& level, const VoxelBox& core, glm::dvec3 shift = glm::dvec3(0)) const;
  glm::dmat4 index_from_voxel(const Level& level) const;  // from the first layer's voxels
  // `knots` are those of the tables that it was added to.
  ShownTest shown_test(std::shared_ptr<const std::vector<glm::vec4>> knots) const;
  // Holds `own`, which is in its own voxels.
  VoxelBox in_first_voxels(const VoxelBox& own) const { return own.mapped(glm::inverse(own_from_voxel_)); }

  LayerUse use;
  const CodedVolume* coded;
  VoxelBox box;  // the part that is drawn, in its own voxels
  LayerChoices choices;

 private:
  glm::dmat4 own_from_voxel_;  // from the first layer's voxels
  glm::dmat3 own_per_step_;    // its voxels for a step along each of the world's axes
  double value_range_ = 1;     // in codes: the span against which a gradient counts as large
  glm::bvec3 wraps_{false};
  language::LayerParams params_{};
};

}  // namespace splinecast
