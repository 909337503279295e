#include "render/resident_volume.h"

#include "spline/grid_params.h"

namespace splinecast {

size_t ResidentVolume::bytes_for(glm::ivec3 dims, Fetch fetch) {
  // A block has its bounds and its distance, with two more as scratch.
  constexpr size_t block_bytes = sizeof(glm::vec2) + 3 * sizeof(int);
  return grid_bytes(dims + 2 * grid_padding, fetch) + voxel_count(blocks_of(dims)) * block_bytes;
}

const gpu::Resource& ResidentVolume::storage(gpu::Backend& backend, Fetch fetch) {
  if (!grid_) {
    grid_.emplace(*device_, backend, SampleRows(volume().view(), volume().statistics, coding()), volume().dims,
                  filter(), edges());
  }
  return grid_->storage(backend, fetch);
}

const gpu::Buffer& ResidentVolume::bounds(gpu::Backend& backend) {
  if (bounds_) return bounds_;
  gpu::KernelSpec spec{"passes/bounds.h",  "params/grid.h",
                       "GridParams",       {{"bounds", gpu::Slot::Kind::write_buffer, "vec2"}},
                       {{"BLOCK", BLOCK}}, {8, 4, 2}};
  add_sampler(spec, filter(), Fetch::buffer, has_holes());
  const gpu::Resource& grid = storage(backend, Fetch::buffer);
  gpu::Buffer made = device_->make_buffer(voxel_count(blocks()) * sizeof(glm::vec2));
  backend.run(backend.build(spec), blocks(), language::GridParams{.size = {size(), 0}, .items = {blocks(), 0}},
              {&made, &grid});
  return bounds_ = std::move(made);
}

void ResidentVolume::map_distances(gpu::Backend& backend, const std::function<void(const gpu::Buffer&)>& mark,
                                   const gpu::Buffer& into, int first) {
  const gpu::Kernel& kernel =
      backend.build({"passes/distance.h",
                     "params/grid.h",
                     "GridParams",
                     {{"from", gpu::Slot::Kind::read_buffer, "int"}, {"to", gpu::Slot::Kind::write_buffer, "int"}},
                     {},
                     {16, 4, 1}});
  for (gpu::Buffer& scratch : scratch_) device_->reserve(scratch, voxel_count(blocks()) * sizeof(int));
  mark(scratch_[0]);
  for (int axis = 0; axis < 3; ++axis) {
    const language::GridParams params{.items = {blocks(), 0}, .axis = axis, .first_block = axis == 2 ? first : 0};
    backend.run(kernel, blocks(), params, {&scratch_[axis % 2], axis == 2 ? &into : &scratch_[1 - axis]});
  }
}

void ResidentVolume::keep_only(Fetch fetch) {
  if (grid_) grid_->keep_only(fetch);
}

}  // namespace splinecast
