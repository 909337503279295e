#include "render/brick_plan.h"

#include <gtest/gtest.h>

#include "spline/device_grid.h"

namespace splinecast {
namespace {

constexpr size_t gib = size_t{1} << 30;

TEST(BrickPlan, BricksPastTwoToThe32VoxelsTileTheVolumeWithinTheLimits) {
  const glm::ivec3 dims(2048, 2100, 1999);
  const BrickLimits limits{{.max_texture_3d = 2048, .max_buffer = 2 * gib - 1}, 64 * gib};
  const BrickPlan plan = plan_bricks(dims, {}, {}, Fetch::buffer, limits);
  EXPECT_EQ(plan.reduction, 1);
  size_t covered = 0;
  for (const BrickLayout& brick : plan.bricks({})) {
    covered += voxel_count(brick.core.count());
    EXPECT_LT(voxel_count(brick.source.count() + 2 * grid_padding) * sizeof(float), 2 * gib);
  }
  EXPECT_EQ(covered, size_t{2048} * 2100 * 1999);
}

TEST(BrickPlan, ReducesNoMoreThanMemoryDemands) {
  // As floats, 2048^3 takes 32 GiB, a half of each side 4 GiB and a third 1.2 GiB.
  const BrickLimits limits{{.max_texture_3d = 2048, .max_buffer = gib}, 3 * gib};
  EXPECT_EQ(plan_bricks(glm::ivec3(2048), {}, {}, Fetch::buffer, limits).reduction, 3);
  const Crop corner{glm::dvec3(0.75), glm::dvec3(1)};
  const BrickPlan cropped = plan_bricks(glm::ivec3(2048), corner, {}, Fetch::buffer, limits);
  EXPECT_EQ(cropped.reduction, 1);
  EXPECT_EQ(cropped.region.low, glm::ivec3(1536));
}

}  // namespace
}  // namespace splinecast
