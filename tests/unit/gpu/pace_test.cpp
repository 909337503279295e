#include "gpu/pace.h"

#include <gtest/gtest.h>

namespace splinecast::gpu {
namespace {

TEST(Pace, FollowsTheRateBothWays) {
  Pace pace(1000);
  for (const double per_ms : {1e6, 50.0, 3.0, 2e4}) {
    for (int launch = 0; launch < 7; ++launch) pace.record(pace.limit(), pace.limit(), pace.limit() / per_ms);
    EXPECT_NEAR(pace.limit() / per_ms, 100, 1e-6);
  }
}

TEST(Pace, WorkThatWasSkippedProvesNoSpeedAndABriefLaunchNoSlowness) {
  Pace pace(1000);
  pace.record(1000, 0, 0.01);
  EXPECT_EQ(pace.limit(), 1000);
  pace.record(1, 1, 50);
  EXPECT_EQ(pace.limit(), 1000);
}

TEST(Pace, PartsCoverAGridOnceAndInOrder) {
  const glm::ivec3 grid(5, 4, 3);
  for (size_t first_most = 1; first_most <= 61; ++first_most) {
    size_t done = 0;
    for (size_t most = first_most; done < 60; most = most * 7 % 45 + 1) {
      const Part part = next_part(grid, done, most);
      const glm::ivec3 last = part.first + part.count - 1;
      ASSERT_TRUE(part.size() >= 1 && part.size() <= most && last.x < 5 && last.y < 4 && last.z < 3);
      ASSERT_EQ((part.first.z * 4 + part.first.y) * 5 + part.first.x, done);
      done += part.size();
      ASSERT_EQ((last.z * 4 + last.y) * 5 + last.x, done - 1);
    }
  }
}

}  // namespace
}  // namespace splinecast::gpu
