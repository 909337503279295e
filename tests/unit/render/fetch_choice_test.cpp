#include "render/fetch_choice.h"

#include <gtest/gtest.h>

namespace splinecast {
namespace {

TEST(FetchChoice, PackedIsTakenOnlyWhereItFitsAndTheVolumeIsNotHuge) {
  const std::vector<FetchTrial> trials{{Fetch::buffer, 2, 99}, {Fetch::hardware, 1, 50}, {Fetch::packed, 1.5, 99}};
  const auto chosen = [&](int side, bool fits) {
    return choose_fetch(trials, glm::ivec3(side), [&](Fetch) { return fits; }).fetch;
  };
  EXPECT_EQ(chosen(640, true), Fetch::packed);
  EXPECT_EQ(chosen(640, false), Fetch::buffer);
  EXPECT_EQ(chosen(1024, true), Fetch::buffer);
}

TEST(FetchChoice, OneThatNeedsMoreMemoryMustBeClearlyFasterAndExact) {
  const auto chosen = [](double texture_ms, double texture_psnr) {
    const std::vector<FetchTrial> trials{{Fetch::buffer, 2, 99}, {Fetch::texture, texture_ms, texture_psnr}};
    return choose_fetch(trials, glm::ivec3(64), [](Fetch) { return true; }).fetch;
  };
  EXPECT_EQ(chosen(1, 99), Fetch::texture);
  EXPECT_EQ(chosen(1.9, 99), Fetch::buffer);
  EXPECT_EQ(chosen(1, 40), Fetch::buffer);
}

}  // namespace
}  // namespace splinecast
