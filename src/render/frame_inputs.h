#pragma once

#include "dynamics/swarm.h"
#include "render/pages/cascades.h"
#include "render/pages/page_rounds.h"
#include "render/scene_resources.h"
#include "render/solids.h"
#include "render/targets.h"

namespace splinecast {

// What is needed to read a finished frame's Targets.
struct FrameOutline {
  FrameView view;
  VoxelBox box;        // holds all that is drawn
  glm::ivec4 tile{0};  // x, y, width, height
  glm::ivec4 area{0};  // where `rays` was written: x and y from, x and y to
  bool has_solids = false;
};

// For slots that a kernel declares and does not use.
struct Placeholders {
  gpu::Buffer buffer;
  gpu::Texture texture;
};

struct FrameInputs {
  gpu::Device* device = nullptr;
  gpu::Backend* backend = nullptr;
  const Placeholders* placeholders = nullptr;
  const GridInfo* first = nullptr;  // the first layer's
  DeviceVolumes volumes;
  std::vector<Cascade> cascades;
  bool waits = true;  // as in Viewport
  PageDemand* demand = nullptr;
  std::shared_ptr<SceneResources> resources;
  std::shared_ptr<Solids> solids;
  std::shared_ptr<Swarm> swarm;         // may be null
  std::vector<glm::dvec3> repeats;      // where each copy of the first layer lies, in its voxels
  const gpu::Buffer* counts = nullptr;  // the marches add their samples to it
  LaunchQueue* launches = nullptr;      // the passes are added to it

  // Writes the layer's distance map into `distances`, from `params.layer.grid.blocks.w` on.
  void map_distances(const PassChoices& choices, const DrawnLayer& layer, const language::FrameParams& params,
                     const gpu::Buffer& distances) const;
  // The rows of `layers` in pages, for `levels`, which are by layer. The grid of each row is added to `grids`.
  std::vector<language::LayerParams> paged_rows(Mode mode, std::span<const DrawnLayer> layers,
                                                const std::vector<int>& levels, std::vector<GroupRequest>& grids) const;
};

}  // namespace splinecast
