#pragma once

#include "render/drawn_layer.h"
#include "render/volume_store.h"

namespace splinecast {

struct PathScenery;

// What a Scene needs on the device apart from its volumes and its solids. None of it depends on the camera, so frames
// share it. It must not be used once `volumes` are gone.
struct SceneResources {
  // `levels` are the finest in use, by layer.
  SceneResources(gpu::Device& device, gpu::Backend& backend, const Scene& scene, const GridInfo& first,
                 const DeviceVolumes& volumes, const std::vector<int>& levels);

  glm::dmat4 world_from_voxel{1};  // the first layer's
  glm::dvec3 first_dims{1};
  double step = 1;                 // world units
  VoxelBox drawn;                  // holds all volumes that are drawn, in the first layer's voxels
  std::vector<DrawnLayer> layers;  // in the order of their uses
  // All that the camera, the tile and the layer do not decide.
  language::FrameParams params{};
  std::vector<language::LayerParams> rows;  // the same layers in their pool, if they have one
  bool knot_transfer = false;
  uint64_t stamp = 0;  // changes with what decides which blocks can be seen

  std::shared_ptr<const std::vector<glm::vec4>> knots;  // the start of `extras`
  std::vector<glm::vec4> planes;                        // the cuts, which follow
  gpu::Buffer extras;
  gpu::Buffer table;
  gpu::Buffer layer_table;               // `rows`
  gpu::Texture extinction;               // the studio's coarse grid, once a frame has filled it
  bool shadows_are_draft = false;        // it was filled from coarser levels than it should be
  std::shared_ptr<PathScenery> scenery;  // once the path tracer has made it
};

}  // namespace splinecast
