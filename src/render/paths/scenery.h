#pragma once

#include "render/frame_inputs.h"

namespace splinecast {

namespace language {
#include "params/paths.h"
static_assert(sizeof(PathParams) % 16 == 0 && sizeof(PathParams) <= 1024 - 10 * 8);
}  // namespace language

// The path tracer's space has the world's axes, lengths in steps, and its origin in the middle of the first layer.
glm::dmat4 path_from_voxel(const GridInfo& first, double step);

// What the path tracer needs on the device beside SceneResources. None of it depends on the camera.
struct PathScenery {
  PathScenery(const FrameInputs& in, const Scene& scene);

  // The rows of all layers, for rays in the path tracer's space.
  std::vector<language::LayerParams> placed(std::vector<language::LayerParams> rows) const;
  // For volumes that lie whole on the device: distances where a block is empty, and majorants where it is not.
  const gpu::Buffer& block_map(const FrameInputs& in, PassChoices choices);

  glm::dmat4 voxel_from_path{1};
  std::vector<language::LayerParams> resident_rows;
  gpu::Buffer extras;             // the knots, the cuts, the solids and the sky
  language::PathParams params{};  // where those lie, and the mean light of a sky map

 private:
  gpu::Buffer block_map_;
};

}  // namespace splinecast
