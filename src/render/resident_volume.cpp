#include "render/resident_volume.h"

#include "spline/grid_params.h"

namespace splinecast {
namespace {

constexpr size_t block_cells = size_t{BLOCK} * BLOCK * BLOCK;

}  // namespace

size_t ResidentVolume::bytes_for(glm::ivec3 dims, Fetch fetch) {
  // A block has its bounds, a byte for each cell, and its words of the distance map, with two more as scratch.
  constexpr size_t block_bytes = sizeof(glm::vec2) + block_cells + 5 * sizeof(int);
  return grid_bytes(dims + 2 * grid_padding, fetch) + voxel_count(blocks_of(dims)) * block_bytes;
}

DeviceGrid& ResidentVolume::grid(gpu::Backend& backend) {
  if (!grid_) {
    grid_.emplace(*device_, backend, SampleRows(volume().view(), volume().statistics, coding()), volume().dims,
                  filter(), edges());
  }
  return *grid_;
}

const ResidentVolume::Bounds& ResidentVolume::bounds(gpu::Backend& backend) {
  if (bounds_.blocks) return bounds_;
  gpu::KernelSpec spec{
      "passes/bounds.h",
      "params/grid.h",
      "GridParams",
      {{"bounds", gpu::Slot::Kind::write_buffer, "vec2"}, {"cells", gpu::Slot::Kind::write_buffer, "uint"}},
      {{"BLOCK", BLOCK}},
      {8, 4, 2}};
  add_sampler(spec, filter(), Fetch::buffer, has_holes());
  const gpu::Resource& plain = storage(backend, Fetch::buffer);
  Bounds made{device_->make_buffer(voxel_count(blocks()) * sizeof(glm::vec2)),
              device_->make_buffer(voxel_count(blocks()) * block_cells)};
  backend.run(backend.build(spec), blocks(), language::GridParams{.size = {size(), 0}, .items = {blocks(), 0}},
              {&made.blocks, &made.cells, &plain});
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
