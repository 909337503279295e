#include "render/fetch_choice.h"

#include <gtest/gtest.h>

namespace splinecast {
namespace {

TEST(FetchChoice, SizeMemoryAndThePictureDecideBetweenTheTwoPackedForms) {
  const std::vector<FetchTrial> trials{{Fetch::buffer, 2, 99}, {Fetch::hardware, 1, 50}, {Fetch::packed, 1.5, 99}};
  const auto chosen = [&](int side, size_t gibibytes, double psnr) {
    return choose_fetch(trials, {glm::ivec3(side), gibibytes << 30, psnr}).fetch;
  };
  // At 512^3, the floats take 0.51 GiB, and the rows 2.1 GiB more, or half of that in 16 bits.
  EXPECT_EQ(chosen(512, 40, 80), Fetch::packed);
  EXPECT_EQ(chosen(512, 2, 80), Fetch::packed16);
  EXPECT_EQ(chosen(512, 2, 50), Fetch::buffer);
  EXPECT_EQ(chosen(512, 1, 80), Fetch::buffer);
  EXPECT_EQ(chosen(640, 40, 80), Fetch::packed16);
  EXPECT_EQ(chosen(640, 40, 50), Fetch::packed);
  EXPECT_EQ(chosen(1024, 40, 80), Fetch::buffer);
}

}  // namespace
}  // namespace splinecast
