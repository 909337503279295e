#pragma once

#include <glm/vec2.hpp>

#include "gpu/device.h"

namespace splinecast {

// The memory for each pixel of one tile. See kernels/params/frame.h.
struct Targets {
  static size_t widest_pixel_bytes(int more_planes);  // in any one buffer
  static size_t pixel_bytes(bool with_history);       // in all of them

  glm::ivec2 size{0};
  gpu::Buffer rays;
  gpu::Buffer planes;
  gpu::Buffer values;  // of one layer, in flat modes
  gpu::Buffer history;
  gpu::Buffer film;         // the path tracer's; see kernels/params/paths.h
  gpu::Buffer layer_table;  // of the pass under way, where the volumes are in pages

  // Memory is kept when the picture shrinks: a window switches between two sizes as its camera starts and stops.
  void resize(gpu::Device& device, glm::ivec2 new_size, bool with_history, bool with_values, int more_planes);
};

}  // namespace splinecast
