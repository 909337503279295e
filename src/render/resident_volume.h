#pragma once

#include "render/coded_volume.h"
#include "render/frame_params.h"
#include "spline/device_grid.h"

namespace splinecast {

// Past 512^3, voxels are smaller than a usual picture's pixels. Rays then share few reads, and bytes decide the time.
inline bool is_large(glm::ivec3 dims) { return voxel_count(dims) > size_t{1} << 27; }
// Cells run from -1 to n - 1.
inline glm::ivec3 blocks_of(glm::ivec3 dims) { return (dims + BLOCK) / BLOCK; }

// A distance and two masks for each block: see kernels/core/skipping.h.
inline size_t distance_map_words(glm::ivec3 blocks) { return 3 * voxel_count(blocks); }

// Distances to the nearest block in which anything can be seen, and what they were made for.
struct DistanceMap {
  gpu::Buffer distances;
  uint64_t stamp = 0;
};

// A volume that lies whole on the device. What it holds there is made when it is first used.
class ResidentVolume : public CodedVolume {
 public:
  ResidentVolume(gpu::Device& device, std::shared_ptr<const Volume> volume, Filter filter, Edges edges)
      : CodedVolume(std::move(volume), filter, edges), device_(&device) {}

  // Of device memory, with its blocks.
  static size_t bytes_for(glm::ivec3 dims, Fetch fetch);

  glm::ivec3 size() const { return volume().dims + 2 * grid_padding; }
  glm::ivec3 blocks() const { return blocks_of(volume().dims); }

  DeviceGrid& grid(gpu::Backend& backend);
  const gpu::Resource& storage(gpu::Backend& backend, Fetch fetch) { return grid(backend).storage(backend, fetch); }

  struct Bounds {
    gpu::Buffer blocks;  // the lowest and the highest value of each
    gpu::Buffer cells;   // see kernels/core/cells.h
  };
  const Bounds& bounds(gpu::Backend& backend);
  // Calls `mark` to fill a buffer with 0 where a block is occupied. Writes each block's distance to the nearest such
  // into `into`, from `first` on.
  void map_distances(gpu::Backend& backend, const std::function<void(const gpu::Buffer&)>& mark,
                     const gpu::Buffer& into, int first);
  // Frees the storage of other fetches.
  void keep_only(Fetch fetch);

  DistanceMap distances;  // for when it is marched alone

 private:
  gpu::Device* device_;
  std::optional<DeviceGrid> grid_;
  Bounds bounds_;
  std::array<gpu::Buffer, 2> scratch_;
};

}  // namespace splinecast
