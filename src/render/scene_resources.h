#pragma once

#include "render/pass_kernels.h"
#include "render/resident_volume.h"

namespace splinecast {

// What a Scene needs on the device apart from its volumes. None of it depends on the camera, so frames share it.
struct SceneResources {
  // `overlay` may be null. `height` is the picture's.
  SceneResources(gpu::Device& device, gpu::Backend& backend, const Scene& scene, const ResidentVolume& volume,
                 const ResidentVolume* overlay, int height);

  double step = 1;  // world units
  Box drawn;        // the cropped box of all repeats, in voxels
  Box with_solids;  // holds all that is drawn
  // All that the camera, the tile and the brick do not decide.
  language::FrameParams params{};
  language::Medium clear_medium{};  // for drawing the overlay alone
  bool knot_transfer = false;
  uint64_t stamp = 0;  // changes with what decides which blocks can be seen

  gpu::Buffer extras;
  gpu::Buffer table;
  gpu::Buffer atoms;
  gpu::Buffer cell;
  gpu::Texture extinction;  // the studio's coarse grid, once a frame has filled it
};

// `from_voxel` takes the main volume's voxels to the indices of `brick`, which belongs to `resident`.
language::Grid grid_block(const ResidentVolume& resident, const Brick& brick, const glm::dmat4& from_voxel,
                          const glm::dmat4& world_from_voxel, const Transfer& transfer, double step);

}  // namespace splinecast
