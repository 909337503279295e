#include <gtest/gtest.h>

#include <cmath>
#include <glm/geometric.hpp>
#include <random>

#include "document/history.h"
#include "figure/measure.h"
#include "spline/cpu_sampler.h"
#include "ui/model/camera_motion.h"
#include "ui/model/meter.h"
#include "ui/shell/input.h"

namespace splinecast::ui {
namespace {

TEST(Meter, KeepsBothBackEndsUntilTheWorkChanges) {
  const auto frame = [](gpu::Api api, double ms, int reduction) {
    return Meter::Frame{{.api = api, .samples = 1000, .kernel_ms = ms}, reduction};
  };
  Meter meter;
  meter.record(frame(gpu::Api::gl, 3, 1), 0);
  meter.record(frame(gpu::Api::cl, 9, 2), 0);
  EXPECT_FALSE(meter.ratio());
  for (int i = 0; i < 1000; ++i) meter.record(frame(gpu::Api::cl, 2, 1), i);
  meter.record(frame(gpu::Api::gl, 9, 2), 1000);
  EXPECT_DOUBLE_EQ(meter.ratio().value_or(0), 1.5);
  meter.change_work();
  EXPECT_FALSE(meter.medians(gpu::Api::gl));
}

TEST(InputQueue, EveryClickOfOneSlowFrameArrivesWhereItWasMade) {
  InputQueue queue;
  for (const float x : {10.0F, 20.0F, 30.0F}) {
    queue.push(PointerEvent{{x, 0}});
    queue.push(ButtonEvent{0, true});
    queue.push(ButtonEvent{0, false});
  }
  std::vector<float> pressed_at;
  for (bool was_down = false; queue.pending();) {
    const Input& input = queue.next();
    if (input.buttons[0] && !was_down) pressed_at.push_back(input.pointer.x);
    was_down = input.buttons[0];
  }
  EXPECT_EQ(pressed_at, (std::vector<float>{10, 20, 30}));
}

Camera orbited_for(double seconds, int frames) {
  Camera camera{.eye = {0, -10, 0}};
  CameraMotion motion;
  motion.orbit({1, 0});
  for (int frame = 0; frame < frames; ++frame) motion.advance(camera, 1, seconds / frames);
  return camera;
}

TEST(CameraMotion, DoesNotDependOnTheFrameRate) {
  EXPECT_LT(glm::distance(orbited_for(0.1, 1).eye, orbited_for(0.1, 24).eye), 1e-9);
  const glm::dvec3 one_radian_on(-10 * std::sin(1), -10 * std::cos(1), 0);
  EXPECT_GT(glm::distance(orbited_for(0.1, 1).eye, one_radian_on), 0.1);
  EXPECT_LT(glm::distance(orbited_for(2, 3).eye, one_radian_on), 1e-9);
}

TEST(CameraMotion, StopsShortOfTheUpAxis) {
  Camera camera{.eye = {0, -10, 0}};
  CameraMotion motion;
  motion.orbit({0, 100});
  motion.advance(camera, 1, 10);
  EXPECT_GT(camera.eye.z, 9.9);
  EXPECT_LT(camera.eye.y, -0.01);
}

TEST(History, ARunOfCameraMovesIsOneStep) {
  History history;
  Choices now;
  Scene& scene = now.scene;
  history.record(now);
  scene.step = 2;
  history.record(now);
  const Scene edited = scene;
  for (int move = 1; move <= 3; ++move) {
    scene.camera.eye.x = move;
    scene.particles.steps = move;
    history.record(now);
  }
  history.undo(now);
  EXPECT_EQ(scene, edited);
  history.undo(now);
  EXPECT_EQ(scene, Scene());
  history.redo(now);
  scene.skip = false;
  history.record(now);
  EXPECT_FALSE(history.can_redo());
}

TEST(Measure, ALineReadInSmallPartsMatchesTheWholeGrid) {
  std::mt19937 random(1);
  Volume volume({},
                block_from({90, 7, 40}, [&](glm::ivec3) { return std::uniform_real_distribution<float>()(random); }));
  volume.world_from_voxel[1] = {0.5, 2, 0, 0};
  const Edges edges{Edge::natural, Edge::periodic, Edge::mirror};
  const CpuSampler whole(volume, Filter::cubic, edges);
  int outside = 0;
  for (const Reading& reading :
       read_profile(volume, Filter::cubic, edges, {volume.world({-3, -20, 0}), volume.world({93, 30, 39})}).readings) {
    const Sample expected = whole.at(reading.position);
    ASSERT_EQ(std::isnan(reading.value), std::isnan(expected.value));
    outside += std::isnan(expected.value);
    if (std::isnan(expected.value)) continue;
    EXPECT_NEAR(reading.value, expected.value, 1e-5);
    EXPECT_LT(glm::distance(reading.gradient, glm::dvec3(expected.gradient)), 1e-4);
  }
  EXPECT_TRUE(outside > 0 && outside < 100);
}

}  // namespace
}  // namespace splinecast::ui
