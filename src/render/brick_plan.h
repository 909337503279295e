// How a volume is cut up and, where it must be, reduced to fit a device.
#pragma once

#include "data/volume.h"
#include "gpu/backend.h"
#include "render/view.h"
#include "spline/coding.h"

namespace splinecast {

// Past 512^3, voxels are smaller than a usual picture's pixels. Rays then share few reads, and bytes decide the time.
inline bool is_large(glm::ivec3 dims) { return voxel_count(dims) > size_t{1} << 27; }

// Samples low to high - 1 of the reduced grid.
struct SampleRange {
  glm::ivec3 low{0};
  glm::ivec3 high{0};
  glm::ivec3 count() const { return high - low; }
};

struct BrickLayout {
  SampleRange core;    // what the brick draws
  SampleRange source;  // what it is built from; on a periodic axis this may pass the walls
  Edges edges{};
};

// The reduced grid fills the same box as the volume.
struct BrickPlan {
  int reduction = 1;
  glm::ivec3 dims{0};  // of the reduced grid
  SampleRange region;
  glm::ivec3 cuts{1};  // bricks along each axis

  std::vector<BrickLayout> bricks(Edges edges) const;
  size_t bytes(Edges edges, Fetch fetch) const;
  // Whether bricks made to this plan will do in place of `wanted`.
  bool serves(const BrickPlan& wanted) const;
};

struct BrickLimits {
  gpu::DeviceInfo device;  // the lesser limits of the two APIs
  size_t memory = 0;       // bytes
  bool one_brick = false;
};

// The whole volume if it fits, else the cropped part at the finest resolution that does.
BrickPlan plan_bricks(glm::ivec3 dims, const Crop& crop, Edges edges, Fetch fetch, const BrickLimits& limits);

// The part `range` of the reduced grid of `whole`, whose own size is `dims`. Each sample is the mean of those that it
// covers and that are not missing, or for labels the middle one.
SampleRows brick_samples(const SampleRows& whole, glm::ivec3 dims, glm::ivec3 reduced_dims, const SampleRange& range,
                         bool labels);

}  // namespace splinecast
