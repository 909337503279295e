#include "render/targets.h"

#include "data/volume.h"
#include "render/frame_params.h"

namespace splinecast {

size_t Targets::widest_pixel_bytes(int more_planes) {
  return std::max(sizeof(glm::vec4), (PLANE_COUNT + more_planes) * sizeof(uint32_t));
}

size_t Targets::pixel_bytes(bool with_history) {
  return sizeof(glm::vec4) * (with_history ? 2 : 1) + PLANE_COUNT * sizeof(uint32_t);
}

void Targets::resize(gpu::Device& device, glm::ivec2 new_size, bool with_history, bool with_values, int more_planes) {
  size = new_size;
  const size_t pixels = voxel_count({size, 1});
  device.reserve(rays, pixels * sizeof(glm::vec4));
  device.reserve(planes, pixels * (PLANE_COUNT + more_planes) * sizeof(uint32_t));
  if (with_values) device.reserve(values, pixels * sizeof(glm::vec4));
  device.reserve(history, (with_history ? pixels : 1) * sizeof(glm::vec4));
}

}  // namespace splinecast
