// Whether 16 bits will do depends on the volume and the transfer function, so it is measured on the Scene itself.
#pragma once

#include "render/frame.h"

namespace splinecast {

// The PSNR in dB of `packed16` against `buffer`, from a few thousand rays of a picture of `size`. The background does
// not count, so that it holds for a closer view too. Empty where too little is in view to tell.
std::optional<double> fixed_point_psnr(FrameInputs inputs, const Scene& scene, glm::ivec2 size);

}  // namespace splinecast
