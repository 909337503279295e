#include <gtest/gtest.h>

#include <cmath>

#include "base/picture_difference.h"
#include "lab/measurement.h"
#include "lab/precision.h"
#include "lab/report.h"

namespace splinecast::lab {
namespace {

// Software drivers filter in floats, so the other kinds of weight are modelled.
TEST(Weights, LevelsAndRoundingAreFound) {
  const auto infer = [](double steps, double (*round)(double)) {
    std::vector<float> ramp(weight_probes);
    for (int i = 0; i < weight_probes; ++i)
      ramp[i] = static_cast<float>(round(steps * i / (weight_probes - 1)) / steps);
    const Weights found = infer_weights(ramp);
    return std::pair(found.levels, found.rounding);
  };
  EXPECT_EQ(infer(256, std::round), std::pair(257, Rounding::nearest));
  EXPECT_EQ(infer(64, std::floor), std::pair(65, Rounding::down));
  EXPECT_EQ(infer(1024, std::ceil), std::pair(1025, Rounding::up));
  EXPECT_EQ(infer(0x1p24, std::round), std::pair(weight_probes, Rounding::none));
}

TEST(Times, AreTheMedianUnlessTheWallClockContradictsIt) {
  Result result;
  set_times(result, {{9, 11}, {10, 11}, {500, 501}, {12, 13}, {8, 9}}, Timer::checked);
  EXPECT_DOUBLE_EQ(result.ms, 10);
  EXPECT_DOUBLE_EQ(result.spread, 0.3);
  for (const double timer : {0.0, 1.0, 200.0}) {
    set_times(result, {{timer, 100}}, Timer::checked);
    EXPECT_TRUE(result.wall_timed);
    EXPECT_DOUBLE_EQ(result.ms, 100);
  }
}

TEST(Errors, TheLargestIsKeptAndWrongWorkIsNotMeasured) {
  Result result;
  lab::Run run;
  for (const double error : {0.02, 0.01, 0.5, std::nan("")})
    try_or_skip(run, "case", [&] { note_error(result, error, 0.1); });
  EXPECT_EQ(result.max_error, 0.02);
  EXPECT_EQ(run.skipped.size(), 2);
}

TEST(PictureDifference, FollowsItsDefinitionAndIgnoresAlpha) {
  const Image a{{2, 1}, {10, 20, 30, 255, 0, 0, 0, 255}};
  const Image b{{2, 1}, {13, 16, 30, 0, 0, 0, 0, 255}};
  EXPECT_EQ(picture_difference(a, b).max_error, 4);
  EXPECT_NEAR(picture_difference(a, b).psnr, 41.933, 1e-3);  // 10 log10(255^2 / (25 / 6))
  EXPECT_TRUE(std::isinf(picture_difference(a, a).psnr));
  EXPECT_EQ(difference_picture(a, b, 6).pixels, (std::vector<uint8_t>{255, 255, 0, 255, 0, 0, 0, 255}));
}

TEST(Findings, FollowTheNumbers) {
  const auto sentence = [](double texture_ms, double buffer_ms) {
    lab::Run run{.devices = {{gpu::Api::cl, {}}}};
    for (const auto& [fetch, ms] : {std::pair(Fetch::texture, texture_ms), std::pair(Fetch::buffer, buffer_ms)}) {
      run.results.push_back({.study = "fetch",
                             .backend = gpu::Api::cl,
                             .filter = Filter::cubic,
                             .fetch = fetch,
                             .settings = {{"compute", "gradient"}, {"pattern", "slanted"}},
                             .samples = 1e6,
                             .ms = ms});
    }
    return findings(run).front();
  };
  EXPECT_TRUE(
      sentence(4, 1).ends_with("a buffer ('buffer'): 1.00 G samples a second, 4.0 times the speed of 'texture'."));
  EXPECT_TRUE(
      sentence(2, 3).ends_with("an image ('texture'): 500 M samples a second, 1.50 times the speed of 'buffer'."));
}

}  // namespace
}  // namespace splinecast::lab
