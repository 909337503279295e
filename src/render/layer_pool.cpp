#include "render/layer_pool.h"

#include <algorithm>

#include "spline/grid_params.h"

namespace splinecast {

LayerPool::LayerPool(gpu::Device& device, Members members) : device_(&device), members_(std::move(members)) {
  std::vector<glm::ivec3> dims;
  for (const auto& member : members_) dims.push_back(member->volume().dims);
  size_ = size_for(dims);
}

glm::ivec3 LayerPool::size_for(std::span<const glm::ivec3> dims) {
  glm::ivec3 size(0);
  for (const glm::ivec3& own : dims) {
    const glm::ivec3 padded = own + 2 * grid_padding;
    size = {std::max(size.x, padded.x), std::max(size.y, padded.y), size.z + padded.z};
  }
  return size;
}

bool LayerPool::has_holes() const {
  return std::ranges::any_of(members_, [](const auto& member) { return member->has_holes(); });
}

glm::ivec4 LayerPool::place_of(const ResidentVolume& member) const {
  int first_plane = 0;
  for (size_t i = 0; members_[i].get() != &member; ++i) first_plane += members_[i]->size().z;
  return {size_, first_plane};
}

gpu::Buffer LayerPool::filled(gpu::Backend& backend, Fetch layout) const {
  const bool packed = layout == Fetch::packed;
  gpu::Buffer stored = device_->make_buffer(packed ? voxel_count(packed_size(size_)) * sizeof(glm::vec4)
                                                   : voxel_count(size_) * sizeof(float));
  for (const auto& member : members_) {
    const gpu::KernelSpec spec{"passes/pool.h",
                               "params/grid.h",
                               "GridParams",
                               {{"grid", gpu::Slot::Kind::read_buffer, "float"},
                                {"stored", gpu::Slot::Kind::write_buffer, packed ? "vec4" : "float"}},
                               {{"FILTER", packed ? static_cast<int>(member->filter()) : 0},
                                {"FETCH", static_cast<int>(layout)},
                                {"HOLES", has_holes()},
                                {"OWN_HOLES", member->has_holes()}},
                               {8, 16, 1}};
    const glm::ivec3 own = member->size();
    const language::GridParams params{.size = {size_, 0}, .items = {own, 0}, .first_plane = place_of(*member).w};
    backend.run(backend.build(spec), {own.y, own.x, own.z}, params,
                {&member->storage(backend, Fetch::buffer), &stored});
  }
  return stored;
}

const gpu::Resource& LayerPool::storage(gpu::Backend& backend, Fetch fetch) {
  if (!is_textured(fetch)) {
    gpu::Buffer& kept = fetch == Fetch::packed ? packed_ : plain_;
    if (!kept) kept = filled(backend, fetch);
    return kept;
  }
  if (!texture_) {
    gpu::Texture texture = device_->make_texture({3, size_, gpu::Format::r32f});
    backend.copy(filled(backend, Fetch::buffer), texture);
    texture_ = std::move(texture);
  }
  return texture_;
}

void LayerPool::keep_only(Fetch fetch) {
  if (fetch != Fetch::buffer) plain_ = {};
  if (fetch != Fetch::packed) packed_ = {};
  if (!is_textured(fetch)) texture_ = {};
}

}  // namespace splinecast
