#pragma once

#include <map>

#include "render/fetch_trials.h"

namespace splinecast {

// Decides how a Scene's volume is stored and read. It draws the trials that the decision needs, and remembers them.
class FetchChooser {
 public:
  explicit FetchChooser(gpu::Device& device) : device_(&device) {}

  FetchChoice choose(const VolumeStore& store, const Scene& scene, const DeviceSettings& settings);

 private:
  gpu::Device* device_;
  std::map<std::pair<gpu::Api, Filter>, std::vector<FetchTrial>> trials_;
};

}  // namespace splinecast
