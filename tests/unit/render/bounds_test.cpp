#include <gtest/gtest.h>

#include <random>

#include "render/resident_volume.h"
#include "spline/cpu_sampler.h"

namespace splinecast {
namespace language {
#include "core/cells.h"
}

namespace {

// Sparse spikes make the cubics overshoot the most.
std::shared_ptr<Volume> spiky_volume(std::mt19937& random) {
  const glm::ivec3 dims{1 + random() % 14, 1 + random() % 14, 1 + random() % 14};
  std::normal_distribution<float> normal;
  return std::make_shared<Volume>(GridInfo(),
                                  block_from(dims, [&](glm::ivec3) { return random() % 4 == 0 ? normal(random) : 0; }));
}

TEST(Bounds, ContainTheSplineAndLittleMore) {
  gpu::Device device({.gl = gpu::DeviceOptions::Gl::none});
  if (!device.has(gpu::Api::cl)) GTEST_SKIP() << device.why_missing(gpu::Api::cl);
  gpu::Backend& backend = device.backend(gpu::Api::cl);
  std::mt19937 random(7);
  for (int trial = 0; trial < 24; ++trial) {
    const auto volume = spiky_volume(random);
    const Filter filter = trial % 2 == 0 ? Filter::cubic : Filter::catmull_rom;
    Edges edges{};
    for (Edge& edge : edges) edge = static_cast<Edge>(random() % 3);
    ResidentVolume resident(device, volume, filter, edges);
    const glm::ivec3 blocks = resident.blocks();
    std::vector<glm::vec2> bounds(voxel_count(blocks));
    backend.read(resident.bounds(backend).blocks, gpu::writable_bytes_of(bounds));
    std::vector<uint32_t> cells(bounds.size() * BLOCK_WORDS);
    backend.read(resident.bounds(backend).cells, gpu::writable_bytes_of(cells));

    std::uniform_real_distribution<double> share;
    std::vector<glm::dvec3> points(20000);
    for (glm::dvec3& point : points) {
      point = glm::dvec3(share(random), share(random), share(random)) * glm::dvec3(volume->dims) - 0.5;
    }
    const std::vector<Sample> samples = CpuSampler(*volume, filter, edges).sample(points);
    int outside = 0;
    double largest_value = 0;
    double largest_bound = 0;
    for (size_t i = 0; i < points.size(); ++i) {
      const glm::ivec3 block((points[i] + 1.0) / double{BLOCK});
      const int index = (block.z * blocks.y + block.y) * blocks.x + block.x;
      const int cell = language::number_in_block(glm::floor(points[i]));
      const glm::vec2 range = language::cell_range(bounds[index], cells[index * BLOCK_WORDS + cell / 4], cell);
      outside += samples[i].value < range.x || samples[i].value > range.y;
      largest_value = std::max<double>(largest_value, std::abs(samples[i].value));
      largest_bound = std::max<double>({largest_bound, -range.x, range.y});
    }
    EXPECT_EQ(outside, 0) << "trial " << trial;
    EXPECT_LE(largest_bound, 4 * largest_value) << "trial " << trial;
  }
}

}  // namespace
}  // namespace splinecast
