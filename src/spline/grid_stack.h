#pragma once

#include <map>

#include "gpu/device.h"

namespace splinecast {

// Padded grids on a device, stacked along z in the storage that a fetch reads. That is made when it is first asked for,
// and serves both back ends.
class GridStack {
 public:
  struct Member {
    const gpu::Buffer* coefficients = nullptr;
    glm::ivec3 size{0};
    Filter filter = Filter::cubic;
    bool has_holes = false;
  };

  // What to bind to the slot that `add_sampler` adds. The members must be the same each time.
  const gpu::Resource& storage(gpu::Device& device, gpu::Backend& backend, std::span<const Member> members,
                               Fetch fetch);
  void keep_only(Fetch fetch);

 private:
  std::map<Fetch, gpu::Resource> stored_;
};

// The size of `stack` with a grid of `size` on top.
inline glm::ivec3 stacked_size(glm::ivec3 stack, glm::ivec3 size) {
  return {std::max(stack.x, size.x), std::max(stack.y, size.y), stack.z + size.z};
}

// Of the storage alone.
size_t stack_bytes(glm::ivec3 size, Fetch fetch);

}  // namespace splinecast
