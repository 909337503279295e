// The rule of `--fetch auto`: from measurements to a fetch.
#pragma once

#include <glm/vec3.hpp>
#include <optional>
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

struct FetchDemand {
  glm::ivec3 dims{0};  // the volume's
  size_t memory = 0;   // bytes that its grid may take
  // In dB, of the Scene's picture by `packed16`. While it is not known, that fetch is taken to keep the picture.
  std::optional<double> fixed_point_psnr;
};

// The fastest that keeps the picture and fits. One that needs more memory must be clearly faster. `packed16` stands in
// for `packed` on a large volume. `trials` starts with `buffer`.
FetchChoice choose_fetch(const std::vector<FetchTrial>& trials, const FetchDemand& demand);

}  // namespace splinecast
