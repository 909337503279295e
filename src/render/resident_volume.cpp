#include "render/resident_volume.h"

#include <algorithm>
#include <glm/ext/matrix_transform.hpp>

#include "spline/grid_params.h"

namespace splinecast {

ResidentVolume::ResidentVolume(gpu::Device& device, std::shared_ptr<const Volume> volume, Filter filter, Edges edges,
                               const BrickPlan& plan)
    : device_(&device),
      volume_(std::move(volume)),
      filter_(filter),
      coding_(coding_for(*volume_, filter)),
      labels_(coding_.labels),
      edges_(edges),
      plan_(plan) {
  const glm::dvec3 scale = glm::dvec3(plan.dims) / glm::dvec3(volume_->dims);
  for (const BrickLayout& layout : plan.bricks(with_walls_as(Edge::reflect, edges))) {
    const glm::dvec3 offset = 0.5 * scale - 0.5 - glm::dvec3(layout.source.low);
    bricks_.push_back({layout,
                       {glm::dvec3(layout.core.low) / scale - 0.5, glm::dvec3(layout.core.high) / scale - 0.5},
                       glm::scale(glm::translate(glm::dmat4(1), offset), scale)});
  }
}

const std::vector<Exact>& ResidentVolume::labels() const {
  if (!labels_) labels_ = std::make_shared<const std::vector<Exact>>(distinct_labels(volume_->view()));
  return *labels_;
}

const gpu::Resource& ResidentVolume::storage(gpu::Backend& backend, Brick& brick, Fetch fetch) {
  if (!brick.grid) {
    const SampleRange& source = brick.layout.source;
    const SampleRows whole(volume_->view(), volume_->statistics, coding_);
    brick.grid.emplace(*device_, backend,
                       brick_samples(whole, volume_->dims, plan_.dims, source, filter_ == Filter::nearest),
                       source.count(), filter_, brick.layout.edges);
  }
  return brick.grid->storage(backend, fetch);
}

const gpu::Buffer& ResidentVolume::bounds(gpu::Backend& backend, Brick& brick) {
  if (brick.bounds) return brick.bounds;
  gpu::KernelSpec spec{"passes/bounds.h",  "params/grid.h",
                       "GridParams",       {{"bounds", gpu::Slot::Kind::write_buffer, "vec2"}},
                       {{"BLOCK", BLOCK}}, {8, 4, 2}};
  add_sampler(spec, filter_, Fetch::buffer, has_holes());
  const gpu::Resource& grid = storage(backend, brick, Fetch::buffer);
  const glm::ivec3 blocks = brick.blocks();
  gpu::Buffer bounds = device_->make_buffer(voxel_count(blocks) * sizeof(glm::vec2));
  backend.run(backend.build(spec), blocks, language::GridParams{.size = {brick.size(), 0}, .items = {blocks, 0}},
              {&bounds, &grid});
  return brick.bounds = std::move(bounds);
}

void ResidentVolume::map_distances(gpu::Backend& backend, const Brick& brick,
                                   const std::function<void(const gpu::Buffer&)>& mark, const gpu::Buffer& distances,
                                   int first) {
  const gpu::Kernel& kernel =
      backend.build({"passes/distance.h",
                     "params/grid.h",
                     "GridParams",
                     {{"from", gpu::Slot::Kind::read_buffer, "int"}, {"to", gpu::Slot::Kind::write_buffer, "int"}},
                     {},
                     {16, 4, 1}});
  for (gpu::Buffer& scratch : scratch_) device_->reserve(scratch, voxel_count(brick.blocks()) * sizeof(int));
  mark(scratch_[0]);
  for (int axis = 0; axis < 3; ++axis) {
    const language::GridParams params{.items = {brick.blocks(), 0}, .axis = axis, .first_block = axis == 2 ? first : 0};
    backend.run(kernel, brick.blocks(), params, {&scratch_[axis % 2], axis == 2 ? &distances : &scratch_[1 - axis]});
  }
}

void ResidentVolume::keep_only(Fetch fetch) {
  for (Brick& brick : bricks_) {
    if (brick.grid) brick.grid->keep_only(fetch);
  }
}

}  // namespace splinecast
