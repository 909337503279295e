#pragma once

#include "render/paths/scenery.h"

namespace splinecast {

// Adds a frame's paths to the film of one tile, and develops it. See kernels/passes/paths.h.
class PathTracer {
 public:
  static constexpr size_t pixel_bytes = (FILM_WORDS + PATH_WORDS) * sizeof(glm::vec4);

  // Adds its work to the inputs' launches. `in` must outlive it.
  PathTracer(const FrameInputs& in, const PassChoices& choices, const Scene& scene, const Viewport& viewport,
             const FrameOutline& outline, Targets& targets);
  PathTracer(const PathTracer&) = delete;
  PathTracer& operator=(const PathTracer&) = delete;

  // Once the launches are done. The tile begins at the pixel `origin` of `picture`.
  void develop(const gpu::Texture& picture, glm::ivec2 origin);

 private:
  std::vector<language::LayerParams> rows_for(const Scene& scene);
  // As for LaunchQueue::add_until_done. Each band of rows is launched until all its paths have ended.
  std::optional<FrameWork> queue_next(double limit);
  void launch();

  const FrameInputs* in_;
  PassChoices choices_;
  Targets* targets_;
  std::shared_ptr<PathScenery> scenery_;
  language::PathParams params_;
  gpu::KernelSpec kernel_;
  std::vector<GroupRequest> grids_, missing_;
  int most_rows_ = 1;
  int most_turns_ = 0;
  bool launched_ = false;  // so that `counts` holds how many pixels are unfinished
};

}  // namespace splinecast
