#pragma once

#include <map>

#include "render/canvas_state.h"
#include "render/scene_cache.h"

namespace splinecast {

// Plans and runs frames with the fetch that it is told, which is never `automatic`.
class Raymarcher {
 public:
  explicit Raymarcher(gpu::Device& device) : device_(&device), store_(device), cache_(device) {}

  void set_volumes(LayerVolumes volumes);
  VolumeStore& store() { return store_; }

  // Plans the frame that `canvas` asks for.
  void plan(CanvasState& canvas, Fetch fetch);
  // Runs launches for about `budget_ms`, and at least one. True once the frame is finished.
  bool run(CanvasState& canvas, double budget_ms);

  // As in VolumeStore.
  bool shrink();

 private:
  // What decides the time of a sample.
  using MarchKind = std::tuple<gpu::Api, Mode, Filter, Fetch, Shading, size_t, bool, bool>;

  gpu::Pace& pace_of(const Frame& frame);

  gpu::Device* device_;
  VolumeStore store_;
  Placeholders placeholders_;
  SceneCache cache_;
  std::map<MarchKind, gpu::Pace> paces_;  // in samples
};

}  // namespace splinecast
