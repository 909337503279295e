#include "render/layer_pool.h"

namespace splinecast {

LayerPool::LayerPool(gpu::Device& device, Members members) : device_(&device), members_(std::move(members)) {
  for (const auto& member : members_) size_ = stacked_size(size_, member->size());
}

glm::ivec3 LayerPool::size_for(std::span<const glm::ivec3> dims) {
  glm::ivec3 size(0);
  for (const glm::ivec3& own : dims) size = stacked_size(size, own + 2 * grid_padding);
  return size;
}

glm::ivec4 LayerPool::place_of(const ResidentVolume& member) const {
  int first_plane = 0;
  for (size_t i = 0; members_[i].get() != &member; ++i) first_plane += members_[i]->size().z;
  return {size_, first_plane};
}

const gpu::Resource& LayerPool::storage(gpu::Backend& backend, Fetch fetch) {
  std::vector<GridStack::Member> grids;
  grids.reserve(members_.size());
  for (const auto& member : members_) grids.push_back(member->grid(backend).as_member());
  return stack_.storage(*device_, backend, grids, fetch);
}

}  // namespace splinecast
