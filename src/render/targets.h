#pragma once

#include <glm/vec2.hpp>

#include "gpu/device.h"

namespace splinecast {

// A Canvas's memory for each pixel. See kernels/params/frame.h.
struct Targets {
  glm::ivec2 size{0};
  gpu::Buffer rays;
  gpu::Buffer layers;
  gpu::Buffer history;
  gpu::Buffer counts;

  // Memory is kept when the picture shrinks: a window switches between two sizes as its camera starts and stops.
  void resize(gpu::Device& device, glm::ivec2 new_size, bool with_history);
  // Of the last frame.
  uint64_t samples(gpu::Backend& backend) const;
};

}  // namespace splinecast
