#include "render/fetch_choice.h"

#include <gtest/gtest.h>

#include "render/fetch_chooser.h"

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

TEST(FetchChoice, OneThatNeedsMoreMemoryMustBeClearlyFasterAndExact) {
  const auto chosen = [](double texture_ms, double texture_psnr) {
    return choose_fetch({{Fetch::buffer, 2, 99}, {Fetch::texture, texture_ms, texture_psnr}}, {glm::ivec3(64), 1 << 30})
        .fetch;
  };
  EXPECT_EQ(chosen(1, 99), Fetch::texture);
  EXPECT_EQ(chosen(1.9, 99), Fetch::buffer);
  EXPECT_EQ(chosen(1, 40), Fetch::buffer);
}

// A device on which `packed` is the fastest, with room for a grid in 16 bits and not in 32.
class SixteenBits : public testing::Test {
 protected:
  // Waves from -1 to 1, on top of one voxel's `outlier`, which sets the step between 16-bit numbers.
  Fetch chosen(float outlier, double distance) {
    const auto volume = std::make_shared<Volume>(GridInfo(), block_from(glm::ivec3(44), [&](glm::ivec3 at) {
                                                   const glm::vec3 waves = glm::sin(glm::vec3(at) * 0.6f);
                                                   return at == glm::ivec3(0) ? outlier : waves.x * waves.y * waves.z;
                                                 }));
    Scene scene;
    scene.first().filter = Filter::linear;
    scene.camera = {volume->centre() + glm::dvec3(0.5, -0.8, 0.3) * distance, volume->centre()};
    scene.first().transfer = {{{0, {0, 0, 1, 0}}, {1, {1, 1, 0, 0.5}}}, 1};
    Raymarcher marcher(device_);
    marcher.set_volumes({volume});
    FetchChooser chooser(device_, [](gpu::Device&, gpu::Backend&, Filter) {
      return std::vector<FetchTrial>{{Fetch::buffer, 9, 99}, {Fetch::packed, 1, 99}};
    });
    return chooser.choose(marcher, scene, {.max_memory = size_t{3600} << 10}, {48, 40}).fetch;
  }

  gpu::Device device_{{.cl = false}};
};

TEST_F(SixteenBits, StandInForPackedOnlyWhereTheyKeepThePicture) {
  EXPECT_EQ(chosen(1, 120), Fetch::packed16);
  EXPECT_EQ(chosen(4000, 120), Fetch::buffer);
  EXPECT_EQ(chosen(NAN, 120), Fetch::buffer);
}

TEST_F(SixteenBits, ADistantViewDoesNotHideWhatTheyWouldChange) { EXPECT_EQ(chosen(4000, 1100), Fetch::buffer); }

}  // namespace
}  // namespace splinecast
