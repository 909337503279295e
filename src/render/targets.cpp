#include "render/targets.h"

#include <numeric>

#include "data/volume.h"
#include "render/frame_params.h"

namespace splinecast {

void Targets::resize(gpu::Device& device, glm::ivec2 new_size, bool with_history) {
  size = new_size;
  const size_t pixels = voxel_count({size, 1});
  device.reserve(rays, pixels * sizeof(glm::vec4));
  device.reserve(layers, pixels * LAYER_COUNT * sizeof(uint32_t));
  device.reserve(history, (with_history ? pixels : 1) * sizeof(glm::vec4));
  device.reserve(counts, COUNTERS * sizeof(uint32_t));
}

uint64_t Targets::samples(gpu::Backend& backend) const {
  std::array<uint32_t, COUNTERS> sums{};
  backend.read(counts, gpu::writable_bytes_of(sums));
  return std::accumulate(sums.begin(), sums.end(), uint64_t{0});
}

}  // namespace splinecast
