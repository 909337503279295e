// `--fetch auto`: the candidates are timed on a small scene, once for each device, driver, API and filter.
#pragma once

#include <optional>

#include "gpu/device.h"

namespace splinecast {

struct FetchTrial {
  Fetch fetch = Fetch::buffer;
  double ms = 0;
  double psnr = 0;  // dB, against `buffer`
};

// `buffer` comes first. They are read from the cache where it holds them, else measured and kept there.
std::vector<FetchTrial> fetch_trials(gpu::Device& device, gpu::Backend& backend, Filter filter);

struct FetchChoice {
  Fetch fetch = Fetch::buffer;
  std::string reason;
};

struct FetchDemand {
  glm::ivec3 dims{0};  // the volume's
  size_t memory = 0;   // bytes that its grid may take
  // In dB, of the Scene's picture by `packed16`. While it is not known, that fetch is taken to keep the picture.
  std::optional<double> fixed_point_psnr;
};

// The fastest that keeps the picture and fits. One that needs more memory must be clearly faster. `packed16` stands in
// for `packed` on a large volume.
FetchChoice choose_fetch(const std::vector<FetchTrial>& trials, const FetchDemand& demand);

}  // namespace splinecast
