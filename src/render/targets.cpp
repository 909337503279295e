#include "render/targets.h"

#include "data/volume.h"
#include "render/frame_params.h"

namespace splinecast {

size_t Targets::pixel_bytes(bool with_history) {
  return sizeof(glm::vec4) * (with_history ? 2 : 1) + LAYER_COUNT * sizeof(uint32_t);
}

void Targets::resize(gpu::Device& device, glm::ivec2 new_size, bool with_history) {
  size = new_size;
  const size_t pixels = voxel_count({size, 1});
  device.reserve(rays, pixels * sizeof(glm::vec4));
  device.reserve(layers, pixels * LAYER_COUNT * sizeof(uint32_t));
  device.reserve(history, (with_history ? pixels : 1) * sizeof(glm::vec4));
}

}  // namespace splinecast
