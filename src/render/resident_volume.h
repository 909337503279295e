#pragma once

#include "render/brick_plan.h"
#include "spline/device_grid.h"

namespace splinecast {

// Distances to the nearest block in which anything can be seen, and what they were made for.
struct DistanceMap {
  gpu::Buffer distances;
  uint64_t stamp = 0;
  float quantum = 0;
};

// One part of a volume. What it holds on the device is made when it is first used.
struct Brick {
  BrickLayout layout;
  VoxelBox core;          // in the volume's voxels
  glm::dmat4 from_voxel;  // to the brick's own indices
  std::optional<DeviceGrid> grid;
  gpu::Buffer bounds;
  DistanceMap distances;

  glm::ivec3 size() const { return layout.source.count() + 2 * grid_padding; }
  // Cells run from -1 to n - 1.
  glm::ivec3 blocks() const { return (layout.source.count() + BLOCK) / BLOCK; }
};

// A volume on the device, for one filter.
class ResidentVolume {
 public:
  ResidentVolume(gpu::Device& device, std::shared_ptr<const Volume> volume, Filter filter, Edges edges,
                 const BrickPlan& plan);

  const Volume& volume() const { return *volume_; }
  Filter filter() const { return filter_; }
  const Coding& coding() const { return coding_; }
  bool has_holes() const { return volume_->statistics.missing > 0; }
  // Every label that occurs, in order.
  const std::vector<Exact>& labels() const;
  Edges edges() const { return edges_; }
  const BrickPlan& plan() const { return plan_; }
  std::vector<Brick>& bricks() { return bricks_; }

  const gpu::Resource& storage(gpu::Backend& backend, Brick& brick, Fetch fetch);
  // Each block's lowest and highest value.
  const gpu::Buffer& bounds(gpu::Backend& backend, Brick& brick);
  // Calls `mark` to fill a buffer with 0 where a block is occupied. Writes each block's distance to the nearest such
  // into `distances`, from `first` on.
  void map_distances(gpu::Backend& backend, const Brick& brick, const std::function<void(const gpu::Buffer&)>& mark,
                     const gpu::Buffer& distances, int first);
  // Frees the storage of other fetches.
  void keep_only(Fetch fetch);

 private:
  gpu::Device* device_;
  std::shared_ptr<const Volume> volume_;
  Filter filter_;
  Coding coding_;
  mutable std::shared_ptr<const std::vector<Exact>> labels_;  // found when first asked for
  Edges edges_;
  BrickPlan plan_;
  std::vector<Brick> bricks_;
  std::array<gpu::Buffer, 2> scratch_;
};

}  // namespace splinecast
