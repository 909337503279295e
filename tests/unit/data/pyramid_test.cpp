#include "data/pyramid.h"

#include <gtest/gtest.h>

#include <atomic>
#include <glm/glm.hpp>
#include <thread>

#include "data/streaming.h"
#include "platform/host_memory.h"

namespace splinecast {
namespace {

// Computes its voxels, and counts them.
class CountingSource : public VolumeSource {
 public:
  CountingSource(glm::ivec3 dims, glm::ivec3 chunk, std::function<double(glm::ivec3)> value_at)
      : VolumeSource({.dims = dims, .chunk = chunk}), value_at_(std::move(value_at)) {}

  Block read(int /*frame*/, const Region& region, const Progress& /*progress*/) override {
    overlapped = overlapped || ++readers_ > 1;
    voxels_read += voxel_count(region.count());
    Block block = block_from(region.count(), [&](glm::ivec3 at) { return value_at_(region.low + at); });
    --readers_;
    return block;
  }

  std::atomic<size_t> voxels_read = 0;
  std::atomic<bool> overlapped = false;

 private:
  std::function<double(glm::ivec3)> value_at_;
  std::atomic<int> readers_ = 0;
};

class Pyramids : public testing::Test {
 protected:
  void SetUp() override { set_host_memory(4 << 20); }
  void TearDown() override { set_host_memory(0); }
};

double ramp(glm::dvec3 at) { return at.x + 3 * at.y - 2 * at.z; }

Block whole_level(const Pyramid& pyramid, int level, Reduction reduction, const Progress& progress = {}) {
  return pyramid.read(level, {.high = pyramid.levels()[level].dims}, reduction, progress);
}

TEST_F(Pyramids, MeansOfARampLieWhereTheLevelsSay) {
  const GridInfo grid{.world_from_voxel = glm::dmat3(1, 0, 0, 0, 1, 0, 0, 0, 4)};
  const auto pyramid = pyramid_of(std::make_shared<Volume>(grid, block_from({128, 96, 40}, ramp)));
  const std::vector<Level>& levels = pyramid->levels();
  ASSERT_EQ(levels.size(), 5);
  EXPECT_EQ(levels[2].dims, glm::ivec3(32, 24, 40));
  EXPECT_EQ(levels[3].dims, glm::ivec3(16, 12, 20));
  for (int level = 0; level < 5; ++level) {
    const Region region{{3, 2, 1}, levels[level].dims - 1};
    const Block block = pyramid->read(level, region, Reduction::mean, {});
    for (size_t i = 0; i < block.size(); ++i) {
      const glm::dvec3 at = region.low + place_in(block.dims, i);
      ASSERT_EQ(block.as<float>()[i], ramp(levels[level].offset + levels[level].scale * at));
    }
  }
}

TEST(Halving, KeepsWhatTheReductionNamesAndLeavesOutWhatIsMissing) {
  Block block({2, 2, 2}, ScalarType::int16);
  std::ranges::copy(std::array<int16_t, 8>{-9, 4, 4, 1, 20, 3, -9, -9}, block.as<int16_t>().begin());
  const auto reduced = [&](Reduction reduction, const std::vector<Interval>& missing) {
    return halved(block, glm::ivec3(2), reduction, missing).as<int16_t>()[0];
  };
  EXPECT_EQ(reduced(Reduction::mean, {}), 1);
  EXPECT_EQ(reduced(Reduction::commonest, {}), -9);
  EXPECT_EQ(reduced(Reduction::minimum, {}), -9);
  EXPECT_EQ(reduced(Reduction::maximum, {}), 20);
  EXPECT_EQ(reduced(Reduction::mean, {{-9, -9}}), 6);
  EXPECT_EQ(reduced(Reduction::commonest, {{-9, -9}}), 4);
  EXPECT_EQ(reduced(Reduction::minimum, {{-9, -9}}), 1);
  EXPECT_EQ(reduced(Reduction::mean, {{-9, 20}}), -9);
  block.scale.slope = -1;
  EXPECT_EQ(reduced(Reduction::maximum, {}), -9);
}

TEST_F(Pyramids, ThreadsBuildTheCoarseLevelsFromOnePassOverASourceThatTheyTakeTurnsAt) {
  for (const glm::ivec3 chunk : {glm::ivec3(16), glm::ivec3(150, 1, 1), glm::ivec3(150, 131, 1)}) {
    const auto spark = [](glm::ivec3 at) { return at == glm::ivec3(149, 77, 5) ? 9 : at.x % 2; };
    const auto source = std::make_shared<CountingSource>(glm::ivec3(150, 131, 120), chunk, spark);
    const Pyramid pyramid(source->info, source, 0);
    {
      std::vector<std::jthread> threads(4);
      for (std::jthread& thread : threads) thread = std::jthread([&] { whole_level(pyramid, 3, Reduction::maximum); });
    }
    const Block block = whole_level(pyramid, 2, Reduction::maximum);
    EXPECT_EQ(block.as<float>()[block.index(37, 19, 1)], 9);
    EXPECT_EQ(std::ranges::count(block.as<float>(), 1), block.size() - 1);
    EXPECT_EQ(source->voxels_read, voxel_count(source->info.dims));
    EXPECT_FALSE(source->overlapped);
    // The cache is smaller than the source.
    whole_level(pyramid, 0, Reduction::mean);
    EXPECT_GT(source->voxels_read, 1.7 * static_cast<double>(voxel_count(source->info.dims)));
  }
}

TEST_F(Pyramids, AReadThatIsCancelledOrFailsCanBeMadeAgain) {
  bool damaged = true;
  const auto source = std::make_shared<CountingSource>(glm::ivec3(64), glm::ivec3(16), [&](glm::ivec3 at) {
    if (damaged && at.z > 50) fail("damaged");
    return 7;
  });
  const Pyramid pyramid(source->info, source, 0);
  const Progress cancel([](double share) {
    if (share > 0.3) throw Error("cancelled", Error::Kind::cancelled);
  });
  EXPECT_THROW(whole_level(pyramid, 2, Reduction::mean, cancel), Error);
  EXPECT_LT(source->voxels_read, voxel_count(source->info.dims) / 2);
  EXPECT_THROW(whole_level(pyramid, 2, Reduction::mean), Error);
  damaged = false;
  const Block block = whole_level(pyramid, 2, Reduction::mean);
  EXPECT_EQ(std::ranges::count(block.as<float>(), 7), block.size());
}

TEST_F(Pyramids, AHugeFrameOpensFromAFewOfItsChunks) {
  const auto source = std::make_shared<CountingSource>(glm::ivec3(16384), glm::ivec3(16), ramp);
  const Volume volume = load_or_stream_frame(source, 0);
  ASSERT_TRUE(volume.is_streamed());
  EXPECT_LT(source->voxels_read, 1 << 20);
  EXPECT_EQ(volume.preview->dims, volume.pyramid->levels().back().dims);
  EXPECT_EQ(volume.preview->centre(), volume.centre());
  EXPECT_NEAR(volume.statistics.mean, ramp(volume.centre()), 100);
  EXPECT_THROW(volume.view(), Error);
}

TEST_F(Pyramids, WhatThePreviewMissesIsStillAllowedFor) {
  const auto labels = [](glm::ivec3 at) { return at == glm::ivec3(2, 0, 0) ? 1e9 : at.x < 50 ? 0 : at.y < 50 ? 3 : 8; };
  const Volume volume = stream_frame(std::make_shared<CountingSource>(glm::ivec3(100), glm::ivec3(16), labels), 0);
  EXPECT_EQ(volume.statistics.max, 8);
  EXPECT_EQ(volume.quantity, Quantity::labels);
  EXPECT_EQ(distinct_labels(volume), (std::vector<Exact>{0, 3, 8, 1e9}));
  EXPECT_TRUE(may_have_holes(volume));
}

}  // namespace
}  // namespace splinecast
