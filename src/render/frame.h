#pragma once

#include "dynamics/swarm.h"
#include "render/launch_queue.h"
#include "render/scene_resources.h"
#include "render/solids.h"
#include "render/targets.h"

namespace splinecast {

// What is needed to read a finished frame's Targets.
struct FrameOutline {
  FrameView view;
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
  DeviceVolumes volumes;
  std::shared_ptr<SceneResources> resources;
  std::shared_ptr<Solids> solids;
  std::shared_ptr<Swarm> swarm;     // may be null
  std::vector<glm::dvec3> repeats;  // where each copy of the first layer lies, in its voxels
  Fetch fetch = Fetch::buffer;
  const gpu::Buffer* counts = nullptr;  // the marches add their samples to it
  LaunchQueue* launches = nullptr;      // the passes are added to it
};

// The most planes that a frame needs beside the usual ones.
int carried_planes(const FrameInputs& inputs);

// The passes that draw one tile of a picture into its Targets.
class Frame {
 public:
  Frame(FrameInputs inputs, const Scene& scene, const Viewport& viewport, Targets& targets);
  Frame(const Frame&) = delete;
  Frame& operator=(const Frame&) = delete;

  // Once the launches are queued. `picture` starts at the pixel `origin` of the Viewport.
  void resolve(const gpu::Texture& picture, glm::ivec2 origin);

  const FrameInputs& inputs() const { return in_; }
  const FrameOutline& outline() const { return outline_; }
  const PassChoices& choices() const { return choices_; }

 private:
  // What one march covers: a brick of a layer in one repeat of the cell or, with no layer, the whole pool.
  struct Piece {
    const DrawnLayer* layer = nullptr;
    Brick* brick = nullptr;
    glm::dvec3 shift{0};  // in the layer's voxels, as is `core`
    VoxelBox core;
    VoxelBox box;  // in the first layer's voxels
    glm::ivec4 area{0};
  };

  void cut_rays();
  void aim(const Scene& scene, const Viewport& viewport);
  std::vector<Piece> pieces(const DrawnLayer& layer) const;
  std::vector<Piece> visible_pieces(const DrawnLayer& layer) const;
  void plan_clearing(bool several_passes, glm::ivec4 area);
  void plan_solids(const Particles& particles);
  void plan_studio();
  void plan_volumes(const Particles& particles);
  void plan_flat_layers(const Particles& particles);
  void plan_march(const Piece& piece, bool resume);
  void march_layer(const Piece& piece, language::FrameParams params);
  void march_pool(const language::FrameParams& params);
  // Writes the layer's distance map into `distances`, from `params.layer.grid.blocks.w` on.
  void map_distances(const DrawnLayer& layer, Brick& brick, const language::FrameParams& params,
                     const gpu::Buffer& distances);

  FrameInputs in_;
  Targets* targets_;
  PassChoices choices_;
  FrameOutline outline_;
  language::FrameParams params_;
  size_t stretches_ = 1;
  double steps_per_stretch_ = 0;
};

}  // namespace splinecast
