// The trial frames behind `--fetch auto`.
#pragma once

#include "render/fetch_choice.h"
#include "render/raymarcher.h"

namespace splinecast {

// Times the candidates on a small scene, once for each device, driver, API and filter; the results are cached on disk.
// `buffer` comes first.
std::vector<FetchTrial> fetch_trials(gpu::Device& device, gpu::Backend& backend, Filter filter);

}  // namespace splinecast
