#include "scene/camera.h"

#include <gtest/gtest.h>

#include "volumes.h"

namespace splinecast {
namespace {

Volume oblique_scan() {
  Volume volume = volume_from({9, 14, 7}, [](glm::dvec3 i) { return i.x; });
  volume.world_from_voxel = {{2, 0.3, 0, 0}, {-0.2, 1, 0.1, 0}, {0, 0.4, 3, 0}, {-40, 700, 12, 1}};
  volume.space = Space::ras;
  return volume;
}

TEST(Camera, DefaultViewHoldsEveryCornerAndFillsThePicture) {
  const Volume volume = oblique_scan();
  for (const glm::ivec2 size : {glm::ivec2(1920, 1080), glm::ivec2(300, 900)}) {
    const Camera camera = default_camera(volume, static_cast<double>(size.x) / size.y);
    double farthest = 0;
    for (int i = 0; i < 8; ++i) {
      const glm::dvec3 corner = volume.world(glm::dvec3(i & 1, (i >> 1) & 1, i >> 2) * glm::dvec3(volume.dims) - 0.5);
      const glm::dvec2 share = glm::abs(*pixel_of(camera, size, corner) / glm::dvec2(size) - 0.5);
      farthest = std::max({farthest, share.x, share.y});
    }
    EXPECT_LT(farthest, 0.5);
    EXPECT_GT(farthest, 0.45);
    EXPECT_EQ(camera.up, glm::dvec3(0, 0, 1));
  }
}

TEST(Camera, ViewsDoNotDependOnStorageOrderOrSpace) {
  const Volume ras = oblique_scan();
  const Volume lps = stored_otherwise(ras);
  const glm::dvec3 flip(-1, -1, 1);
  EXPECT_LT(glm::distance(default_camera(ras, 1.5).eye, default_camera(lps, 1.5).eye * flip), 1e-9);
  for (int axis = 0; axis < 3; ++axis) {
    const Camera one = slice_camera(ras, axis, ras.centre(), 1);
    const Camera other = slice_camera(lps, axis, lps.centre(), 1);
    EXPECT_LT(glm::distance(view_axes(one).right, view_axes(other).right * flip), 1e-9);
    if (axis > 0) {
      EXPECT_NEAR(view_axes(one).right.x, 1, 1e-9);
    }
  }
}

TEST(Camera, PixelsAndRaysAreInverses) {
  const Camera perspective{.eye = {0, -10, 0}, .fov = 90};
  const Camera orthographic{.eye = {0, -10, 0}, .ortho = 20};
  for (const Camera& camera : {perspective, orthographic}) {
    EXPECT_LT(glm::distance(*pixel_of(camera, {400, 200}, {5, 0, 10}), {250, 0}), 1e-9);
    const PixelRay ray = ray_through(camera, {400, 200}, {31.5, 170});
    EXPECT_LT(glm::distance(*pixel_of(camera, {400, 200}, ray.origin + 7.0 * ray.direction), {31.5, 170}), 1e-9);
    EXPECT_FALSE(pixel_of(camera, {400, 200}, {0, -11, 0}));
  }
}

TEST(Camera, OrbitTurnsAnticlockwiseAboutUp) {
  const Camera camera{.eye = {3, 1, 5}, .target = {1, 1, 1}, .up = {0, 0, 2}};
  EXPECT_LT(glm::distance(orbited(camera, 90).eye, {1, 3, 5}), 1e-12);
}

}  // namespace
}  // namespace splinecast
