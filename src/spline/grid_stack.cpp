#include "spline/grid_stack.h"

#include <algorithm>

#include "spline/grid_params.h"
#include "spline/spline_grid.h"

namespace splinecast {
namespace {

Fetch storage_of(Fetch fetch) { return fetch == Fetch::hardware ? Fetch::texture : fetch; }

gpu::Buffer stacked(gpu::Device& device, gpu::Backend& backend, std::span<const GridStack::Member> members,
                    glm::ivec3 size, Fetch layout) {
  gpu::Buffer stored = device.make_buffer(stack_bytes(size, layout));
  language::GridParams params{.size = {size, 0}};
  for (const GridStack::Member& member : members) {
    const gpu::KernelSpec spec{"passes/stack.h",
                               "params/grid.h",
                               "GridParams",
                               {{"grid", gpu::Slot::Kind::read_buffer, "float"},
                                {"stored", gpu::Slot::Kind::write_buffer, layout == Fetch::buffer ? "float" : "vec4"}},
                               {{"FILTER", layout == Fetch::packed ? static_cast<int>(member.filter) : 0},
                                {"FETCH", static_cast<int>(layout)},
                                {"HOLES", std::ranges::any_of(members, &GridStack::Member::has_holes)},
                                {"OWN_HOLES", member.has_holes}},
                               {8, 16, 1}};
    params.items = {member.size, 0};
    backend.run(backend.build(spec), {member.size.y, member.size.x, member.size.z}, params,
                {member.coefficients, &stored});
    params.first_plane += member.size.z;
  }
  return stored;
}

}  // namespace

const gpu::Resource& GridStack::storage(gpu::Device& device, gpu::Backend& backend, std::span<const Member> members,
                                        Fetch fetch) {
  fetch = storage_of(fetch);
  const Fetch layout = fetch == Fetch::texture ? Fetch::buffer : fetch;
  const bool laid_out = members.size() == 1 && layout == Fetch::buffer;
  if (laid_out && fetch == layout) return *members[0].coefficients;
  if (const auto found = stored_.find(fetch); found != stored_.end()) return found->second;

  glm::ivec3 size(0);
  for (const Member& member : members) size = stacked_size(size, member.size);
  gpu::Buffer buffer = laid_out ? gpu::Buffer() : stacked(device, backend, members, size, layout);
  if (!is_textured(fetch)) return stored_[fetch] = std::move(buffer);
  gpu::Texture texture =
      device.make_texture({3, size, layout == Fetch::buffer ? gpu::Format::r32f : gpu::Format::rgba32f});
  backend.copy(laid_out ? *members[0].coefficients : buffer, texture);
  return stored_[fetch] = std::move(texture);
}

void GridStack::keep_only(Fetch fetch) {
  std::erase_if(stored_, [&](const auto& entry) { return entry.first != storage_of(fetch); });
}

size_t stack_bytes(glm::ivec3 size, Fetch fetch) {
  if (fetch == Fetch::packed) return voxel_count(packed_size(size)) * sizeof(glm::vec4);
  return voxel_count(size) * (fetch == Fetch::row_texture ? sizeof(glm::vec4) : sizeof(float));
}

}  // namespace splinecast
