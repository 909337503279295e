// What the command line cannot reach: bins, devices with no doubles, and the swarm.
#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "base/error.h"
#include "dynamics/swarm.h"
#include "dynamics/tracer.h"

namespace splinecast {
namespace {

constexpr Edges surface{Edge::periodic, Edge::periodic, Edge::natural};

template <typename Function>
Volume volume_of(glm::ivec3 dims, const glm::dmat4& world_from_voxel, Function value_at) {
  const GridInfo grid{.world_from_voxel = world_from_voxel};
  Volume volume(grid, block_from(dims, [&](glm::dvec3 voxel) { return value_at(grid.world(voxel)); }));
  return volume;
}

class Forces : public testing::TestWithParam<gpu::Api> {
 protected:
  Volume noise(const glm::dmat4& world_from_voxel) {
    return volume_of({13, 70, 9}, world_from_voxel, [&](glm::dvec3) { return share(); });
  }
  double share() { return std::uniform_real_distribution<>()(random_); }
  gpu::Backend& backend() { return device_.backend(GetParam()); }
  gpu::Backend& other_backend() { return device_.backend(GetParam() == gpu::Api::gl ? gpu::Api::cl : gpu::Api::gl); }

  std::vector<glm::vec4> spheres_of(const Swarm& swarm) {
    std::vector<glm::vec4> spheres(swarm.sphere_count());
    backend().read(swarm.spheres(), gpu::writable_bytes_of(spheres));
    return spheres;
  }

  gpu::Device device_{gpu::DeviceOptions{}};
  std::mt19937 random_{1};
};

void expect_same_samples(std::span<const Sample> got, std::span<const Sample> expected) {
  for (size_t i = 0; i < got.size(); ++i) {
    ASSERT_EQ(std::isnan(got[i].value), std::isnan(expected[i].value)) << "point " << i;
    if (std::isnan(got[i].value)) continue;
    ASSERT_NEAR(got[i].value, expected[i].value, 1e-5) << "point " << i;
    ASSERT_LT(glm::distance(got[i].gradient, expected[i].gradient), 1e-5) << "point " << i;
  }
}

TEST_P(Forces, BinsKeepEveryPointWhetherScatteredCrowdedOrInOrder) {
  const Volume volume = noise(glm::dmat4(1));
  std::vector<glm::dvec3> points;
  for (int i = 0; i < 3000; ++i) {
    points.emplace_back(40 * share() - 20, 70 * share() - 0.5, 10 * share() - 1);
    points.emplace_back(3 + share(), 40 + share(), 2 + share());  // more than one bin holds
  }
  for (int i = 0; i < 500; ++i) points.emplace_back(0.1 * i, 5, 5);

  DeviceSampler sampler(device_, backend(), view_of({&volume, 1}, surface, Filter::cubic), {});
  if (!sampler.doubles()) GTEST_SKIP() << "no double precision";
  std::vector<Sample> got(points.size());
  const gpu::Buffer in = device_.make_buffer(gpu::bytes_of(points).size());
  const gpu::Buffer out = device_.make_buffer(gpu::bytes_of(got).size());
  backend().write(in, gpu::bytes_of(points));
  for (int round = 0; round < 2; ++round) {
    backend().fill(out, 0);
    sampler.sample({&in, points.size(), true}, out, Binning::always);
    backend().read(out, gpu::writable_bytes_of(got));
    expect_same_samples(got, CpuSampler(volume, Filter::cubic, surface).sample(points));
  }
}

TEST_P(Forces, WithNoDoublesAFarOriginStillLosesNothing) {
  glm::dmat4 far(1);
  far[3] = {1e9, -3e8, 5e7, 1};
  const Volume volume = noise(far);
  std::vector<glm::dvec3> points(500);
  for (glm::dvec3& point : points) point = volume.world({1e6 * share(), 70 * share(), 10 * share() - 1});

  DeviceSampler sampler(device_, backend(), view_of({&volume, 1}, surface, Filter::cubic),
                        {.spare_bytes = 8000, .use_doubles = false});
  std::vector<Sample> got(points.size());
  const size_t outside = sampler.sample(Points(points), {.samples = got.data()});
  expect_same_samples(got, CpuSampler(volume, Filter::cubic, surface).sample(points));
  EXPECT_EQ(outside, std::ranges::count_if(points, [](glm::dvec3 point) { return std::abs(point.z - 5e7 - 4) > 4.5; }));
}

// V = |p|^2 / 2, with the origin at index (10, 10, 10) and voxels of 0.5.
Volume harmonic_well() {
  glm::dmat4 centred(0.5);
  centred[3] = {-5, -5, -5, 1};
  return volume_of({21, 21, 21}, centred, [](glm::dvec3 p) { return glm::dot(p, p) / 2; });
}

TEST_P(Forces, WithNoDoublesParticlesStillFollowTheWell) {
  DeviceSampler sampler(device_, backend(), view_of(std::array{harmonic_well()}, {}, Filter::cubic),
                        {.use_doubles = false});
  Tracer tracer(sampler, {{.position = {1, 0, 0}, .velocity = {0, 1, 0}}, {.position = {0, 0, 2}}}, {.dt = 0.01});
  tracer.advance(200);
  EXPECT_LT(glm::distance(tracer.particles()[0].position, glm::dvec3(std::cos(2), std::sin(2), 0)), 1e-3);
  EXPECT_LT(glm::distance(tracer.particles()[1].position, glm::dvec3(0, 0, 2 * std::cos(2))), 1e-3);
}

TEST_P(Forces, ASwarmSwingsInAWellAndLeavesItsTrail) {
  constexpr int count = 3000;
  Swarm swarm(device_, backend(), harmonic_well(), {},
              {.count = count, .spread = 2, .charge = 4, .dt = 0.005, .trail = 3});
  const std::vector<glm::vec4> released = spheres_of(swarm);
  ASSERT_EQ(released.size(), 4 * count);
  EXPECT_LT(released[count].w, 0);
  // The mean of r^2 over an even ball is 3/5 of its radius squared.
  constexpr double energy = 4 * 0.6 * 4 / 2;
  EXPECT_NEAR(swarm.energy(backend()).potential, energy, 0.02);

  swarm.advance_to(backend(), 50);
  swarm.advance_to(other_backend(), 100);
  const std::vector<glm::vec4> spheres = spheres_of(swarm);
  const int steps_by_age[] = {100, 96, 88, 80};
  for (size_t i = 0; i < spheres.size(); ++i) {
    const auto steps_taken = steps_by_age[i / count];
    const float swing = std::cos(0.01f * static_cast<float>(steps_taken));
    ASSERT_LT(glm::distance(glm::vec3(spheres[i]) - 10.0f, (glm::vec3(released[i % count]) - 10.0f) * swing), 2e-3)
        << i;
    ASSERT_EQ(spheres[i].w * 4, i / count);
  }
  const SwarmEnergy now = swarm.energy(backend());
  EXPECT_NEAR(now.kinetic, energy * std::sin(1) * std::sin(1), 0.02);
  EXPECT_NEAR(now.potential, energy * std::cos(1) * std::cos(1), 0.02);
  EXPECT_EQ(now.moving, count);
}

TEST_P(Forces, ASwarmStaysInThePeriodicBoxHoweverItsStepsAreCut) {
  const Volume volume = noise(glm::dmat4(1));
  const Particles particles{.count = 200, .centre = {0, 0, 4}, .spread = 6, .dt = 0.05};
  Swarm at_once(device_, backend(), volume, {.edges = surface}, particles);
  Swarm piecemeal(device_, backend(), volume, {.edges = surface}, particles);
  at_once.advance_to(backend(), 203);
  for (const int steps : {1, 8, 9, 150, 20, 176, 203}) piecemeal.advance_to(backend(), steps);
  EXPECT_EQ(piecemeal.steps(), 203);
  const std::vector<glm::vec4> spheres = spheres_of(at_once);
  EXPECT_TRUE(spheres == spheres_of(piecemeal));

  int hidden = 0;
  for (const glm::vec4& sphere : spheres) {
    hidden += sphere.w < 0;
    const glm::vec3 shares = (glm::vec3(sphere) + 0.5f) / glm::vec3(volume.dims);
    EXPECT_TRUE(sphere.w < 0 || glm::distance(shares, glm::clamp(shares, 0.0f, 1.0f)) < 1e-5);
  }
  EXPECT_GT(hidden, 0);  // those released beyond the walls
  EXPECT_LT(hidden, 400);
}

TEST_P(Forces, ASwarmKeepsWithinTheMemoryThatIsLeft) {
  // A padded grid of 25^3 floats, and 80 bytes for each particle and 16 for each of its spheres.
  constexpr size_t needed = 25 * 25 * 25 * 4 + 1000 * (80 + 4 * 16);
  const auto release = [&](size_t bytes_in_use) {
    const Particles particles{.count = 1000, .dt = 1, .trail = 3};
    return Swarm(device_, backend(), harmonic_well(), {.device = {.max_memory = needed}}, particles, bytes_in_use)
        .sphere_count();
  };
  EXPECT_EQ(release(0), 4000);
  EXPECT_THROW(release(1), Error);
}

INSTANTIATE_TEST_SUITE_P(, Forces, testing::Values(gpu::Api::gl, gpu::Api::cl),
                         [](const auto& instance) { return std::string(name(instance.param)); });

}  // namespace
}  // namespace splinecast
