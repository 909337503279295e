// `--fetch auto`: the candidates are timed on a small scene, once for each device, driver, API and filter.
#pragma once

#include <functional>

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

// The fastest that keeps the picture and is `affordable`. One that needs more memory must be clearly faster.
// Where only memory stands in the way of `packed`, it is `packed16`, subject to `judge_fixed_point`.
FetchChoice choose_fetch(const std::vector<FetchTrial>& trials, const std::function<bool(Fetch)>& affordable);

// `packed16` if the Scene's picture by it has a high enough PSNR, else `buffer`.
FetchChoice judge_fixed_point(double psnr);

}  // namespace splinecast
