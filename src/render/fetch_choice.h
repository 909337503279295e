// The rule of `--fetch auto`: from measurements to a fetch.
#pragma once

#include <functional>
#include <glm/vec3.hpp>
#include <vector>

#include "data/options.h"

namespace splinecast {

constexpr double identical_psnr = 99;  // in place of infinity

struct FetchTrial {
  Fetch fetch = Fetch::buffer;
  double ms = 0;
  double psnr = 0;  // dB, against `buffer`
};

struct FetchChoice {
  Fetch fetch = Fetch::buffer;
  std::string reason;
};

// The fastest that keeps the picture, for a volume of `dims`. One that needs more memory must be clearly faster.
// `trials` starts with `buffer`.
FetchChoice choose_fetch(const std::vector<FetchTrial>& trials, glm::ivec3 dims,
                         const std::function<bool(Fetch)>& fits);

}  // namespace splinecast
