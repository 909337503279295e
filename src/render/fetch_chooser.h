#pragma once

#include <deque>
#include <map>

#include "render/fetch_trials.h"

namespace splinecast {

// Decides how a Scene's volume is stored and read. It draws the trials that the decision needs, and remembers them.
class FetchChooser {
 public:
  using TimeFetches = std::function<std::vector<FetchTrial>(gpu::Device&, gpu::Backend&, Filter)>;

  explicit FetchChooser(gpu::Device& device, TimeFetches time_fetches = fetch_trials)
      : device_(&device), time_fetches_(std::move(time_fetches)) {}

  // `marcher` holds the volume. `size` is the picture's.
  FetchChoice choose(Raymarcher& marcher, const Scene& scene, const DeviceSettings& settings, glm::ivec2 size);
  // For other volumes.
  void forget_volume() { psnrs_.clear(); }

 private:
  // As in FetchDemand, for the caller to fill in. It holds for any camera.
  std::optional<double>& kept_psnr(const Scene& scene);

  gpu::Device* device_;
  TimeFetches time_fetches_;
  std::map<std::pair<gpu::Api, Filter>, std::vector<FetchTrial>> trials_;
  std::deque<std::pair<Scene, std::optional<double>>> psnrs_;
};

}  // namespace splinecast
