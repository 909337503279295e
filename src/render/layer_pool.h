#pragma once

#include "render/resident_volume.h"

namespace splinecast {

// Several layers' grids in one buffer or texture, stacked along z, since a kernel has too few slots for one each.
class LayerPool {
 public:
  using Members = std::vector<std::shared_ptr<ResidentVolume>>;

  LayerPool(gpu::Device& device, Members members);

  // The padded size of a pool for grids of these dims.
  static glm::ivec3 size_for(std::span<const glm::ivec3> dims);

  const Members& members() const { return members_; }
  // As in Grid of kernels/params/frame.h.
  glm::ivec4 place_of(const ResidentVolume& member) const;
  // Made when it is first asked for.
  const gpu::Resource& storage(gpu::Backend& backend, Fetch fetch);
  void keep_only(Fetch fetch) { stack_.keep_only(fetch); }

  // Those of all media and surfaces, one after another.
  DistanceMap distances;

 private:
  gpu::Device* device_;
  Members members_;
  glm::ivec3 size_{0};
  GridStack stack_;
};

}  // namespace splinecast
