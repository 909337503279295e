#pragma once

#include "render/paths/path_tracer.h"

namespace splinecast {

// The most planes that a frame needs beside the usual ones.
int more_planes(const FrameInputs& inputs);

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
  // What one march covers: a layer in one repeat of the cell or, with no layer, all of them.
  struct Piece {
    const DrawnLayer* layer = nullptr;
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
  // `most_samples` is for each ray, in one stretch.
  void plan_patches(LaunchQueue& launches, const Piece& piece, size_t stretches, double most_samples,
                    const std::function<void(language::FrameParams)>& march) const;
  void march_layer(const Piece& piece, language::FrameParams params);
  void march_pool(const language::FrameParams& params);
  gpu::KernelSpec pool_kernel() const;
  // The plane that holds what layers which mix have absorbed, where others add. Otherwise 0.
  int carried_plane() const;

  // These are in paged_frame.cpp.
  void plan_paged_march(const Piece& piece);
  void plan_paged_shadows(const DrawnLayer& layer, const std::shared_ptr<gpu::Buffer>& coarse);
  PagedPass paged_pass(const Piece& piece, std::span<const DrawnLayer> layers, const Cascade& cascade);
  void add_rounds(std::vector<PagedPass> passes);

  FrameInputs in_;
  Targets* targets_;
  PassChoices choices_;
  FrameOutline outline_;
  language::FrameParams params_;
  size_t stretches_ = 1;
  double steps_per_stretch_ = 0;
  bool shadows_are_draft_ = false;
  std::optional<PathTracer> tracer_;
};

}  // namespace splinecast
