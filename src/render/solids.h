#pragma once

#include "gpu/device.h"
#include "render/view.h"

namespace splinecast {

// The atoms, bonds and cell edges of all visible layers, on the device. None of it depends on the camera.
class Solids {
 public:
  // `step` is in the first layer's world units. `height` is the picture's.
  Solids(gpu::Device& device, gpu::Backend& backend, const Scene& scene, const LayerVolumes& volumes, double step,
         int height);

  // `scene` without what they do not depend on.
  static Scene key(const Scene& scene);

  // For the path tracer they are in a tree, as kernels/core/solid_tree.h reads it, and none is left to draw.
  const std::vector<glm::vec4>& tree() const { return tree_; }
  bool empty() const { return batches_.empty(); }
  // In the first layer's voxels, grown to hold them.
  VoxelBox around(const VoxelBox& box) const { return count_ == 0 ? box : box.joined(box_); }
  // As many samples as take the time of one `draw`.
  double cost() const;
  // Into the solids' planes of a tile: first their depths, then with `paint` the colours of the nearest.
  void draw(gpu::Backend& backend, const language::FrameParams& frame, const FrameView& view, Shading shading,
            bool paint, const gpu::Buffer& planes) const;
  // Makes them opaque in the studio's coarse grid.
  void cast_shadows(gpu::Backend& backend, const language::FrameParams& frame, const FrameView& view,
                    const gpu::Buffer& coarse) const;

 private:
  std::vector<glm::vec4> tree_;
  std::vector<gpu::Buffer> batches_;
  gpu::Buffer queue_;   // the solids of a batch that are large in the picture; each `draw` fills it anew
  gpu::Buffer queued_;  // how many
  size_t count_ = 0;
  double mean_size_ = 0;  // in steps
  double largest_size_ = 0;
  VoxelBox box_;
};

}  // namespace splinecast
