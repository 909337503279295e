#pragma once

#include "dynamics/swarm.h"
#include "render/launch_queue.h"
#include "render/scene_resources.h"
#include "render/targets.h"

namespace splinecast {

// What is needed to read a finished frame's Targets.
struct FrameOutline {
  FrameView view;
  glm::ivec4 tile{0};  // x, y, width, height
  glm::ivec4 area{0};  // where `rays` was written: x and y from, x and y to
  bool projection = false;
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
  std::shared_ptr<ResidentVolume> volume;
  std::shared_ptr<ResidentVolume> overlay;  // may be null
  std::shared_ptr<SceneResources> resources;
  std::shared_ptr<Swarm> swarm;  // may be null
  Fetch fetch = Fetch::buffer;
  const gpu::Buffer* counts = nullptr;  // the marches add their samples to it
  LaunchQueue* launches = nullptr;      // the passes are added to it
};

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
  // A brick in one repeat of the cell.
  struct Piece {
    Brick* brick = nullptr;
    glm::dvec3 shift{0};  // voxels
    Box box;
    glm::ivec4 area{0};
  };

  void cut_rays(Mode mode);
  void aim(const Scene& scene, const Viewport& viewport);
  void place_overlay(const Transfer& transfer);
  void plan_clearing(const std::vector<Piece>& visible);
  void plan_solids(const Scene& scene);
  std::vector<Piece> pieces(const Scene& scene) const;
  language::FrameParams params_for(const Piece& piece) const;
  void plan_particles(const Particles& particles);
  void plan_spheres(const gpu::Buffer& spheres, int count, bool particles, bool paint,
                    glm::dvec3 shift = glm::dvec3(0));
  void plan_studio(const std::vector<Piece>& all);
  void plan_march(const Piece& piece, const PassChoices& choices, bool overlay_alone);
  const gpu::Buffer& block_map(const Piece& piece, const PassChoices& choices, language::FrameParams params);

  FrameInputs in_;
  Targets* targets_;
  Transfer transfer_;
  double gradient_opacity_;
  PassChoices choices_;
  FrameOutline outline_;
  language::FrameParams params_;
  glm::dmat4 overlay_from_voxel_{1};
  size_t stretches_ = 1;
  double steps_per_stretch_ = 0;
};

}  // namespace splinecast
