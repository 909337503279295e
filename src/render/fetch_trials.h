// The trial frames behind `--fetch auto`.
#pragma once

#include "render/fetch_choice.h"
#include "render/raymarcher.h"

namespace splinecast {

// Times the candidates on a small scene, once for each device, driver, API and filter; the results are cached on disk.
// `buffer` comes first.
std::vector<FetchTrial> fetch_trials(gpu::Device& device, gpu::Backend& backend, Filter filter);

// The PSNR in dB of `packed16` against `buffer`, from a few thousand rays of a picture of `size`. It depends on the
// volume and the transfer function, so it is measured on the Scene itself. The background does not count, so that it
// holds for a closer view too. Empty where too little is in view to tell.
std::optional<double> fixed_point_psnr(Raymarcher& marcher, const Scene& scene, const DeviceSettings& settings,
                                       glm::ivec2 size);

}  // namespace splinecast
