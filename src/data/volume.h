#pragma once

#include <memory>

#include "data/statistics.h"
#include "data/volume_source.h"

namespace splinecast {

class Pyramid;

// One frame of a grid, in its stored type. It is whole in memory, or else streamed: `voxels` is then empty, the
// statistics are estimates, and regions come from `pyramid`. Where it has a `named_level`, it is that level, which is
// therefore level 0 of its pyramid.
struct Volume : GridInfo {
  Volume() = default;
  // Takes its dims, type and scale from `its_voxels`, and measures them.
  Volume(GridInfo info, Block its_voxels, int its_frame = 0);

  int frame = 0;
  Block voxels;
  Statistics statistics;
  std::shared_ptr<const Pyramid> pyramid;  // null unless it is streamed
  std::shared_ptr<const Volume> preview;   // the same; the pyramid's last level, in the same place in the world

  bool is_streamed() const { return pyramid != nullptr; }
  // For estimates from the values: the volume itself, or its preview.
  const Volume& in_memory() const { return preview ? *preview : *this; }

  size_t index(int x, int y, int z) const { return voxels.index(x, y, z); }
  // These three refuse a streamed volume.
  VoxelView view() const;
  // After scaling; NaN where missing.
  double value(size_t index) const;
  void values(size_t first, std::span<double> out) const;
  // Of either kind of volume.
  Block read(const Region& region) const;
};

// Whether any voxel is missing, or for a streamed volume, could be.
bool may_have_holes(const Volume& volume);
// In order, with every whole number that occurs. For a streamed volume of 8 or 16 bits that is all that its type holds;
// a wider one is read through, once. Empty if some value is not a whole number.
std::vector<Exact> distinct_labels(const Volume& volume);

// The first frame that is loaded settles what the values are, for `source` and so for all its frames. Refuses a
// frame that is larger than the host memory: see data/streaming.h for those.
Volume load_frame(VolumeSource& source, int frame, const Progress& progress = {});

// Floats from `value_at(voxel)`, on one thread.
template <typename Function>
Block block_from(glm::ivec3 dims, const Function& value_at) {
  Block block(dims, ScalarType::float32);
  float* next = block.as<float>().data();
  for (int z = 0; z < dims.z; ++z) {
    for (int y = 0; y < dims.y; ++y) {
      for (int x = 0; x < dims.x; ++x) *next++ = static_cast<float>(value_at(glm::ivec3(x, y, z)));
    }
  }
  return block;
}

}  // namespace splinecast
