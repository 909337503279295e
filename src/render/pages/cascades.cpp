#include "render/pages/cascades.h"

#include <algorithm>

#include "scene/camera.h"

namespace splinecast {
namespace {

constexpr int farthest_octave = 40;

int octave_of(double ratio) {
  const double most = std::exp2(farthest_octave);
  return static_cast<int>(std::lround(std::log2(std::clamp(ratio, 1 / most, most))));
}

double unit_in_first(const GridInfo& first, const GridInfo& own) {
  return glm::length(world_from_other_world(first, own)[0]);
}

}  // namespace

int level_for(const DeviceVolumes& volumes, size_t layer, const GridInfo& first, double pixel) {
  if (!volumes.follows_view[layer]) return 0;
  return volumes.paged(layer).level_for(pixel / unit_in_first(first, volumes.layers[layer]->volume()));
}

std::vector<Cascade> cascades_for(const Scene& scene, const GridInfo& first, const DeviceVolumes& volumes, int height) {
  const Camera& camera = scene.camera;
  const double distance = glm::distance(camera.eye, camera.target);
  const double pixel_at_target =
      (camera.ortho > 0 ? camera.ortho : 2 * std::tan(glm::radians(camera.fov) / 2) * distance) / height;

  // Depths are cut into octaves, with the target in the middle of octave 0.
  std::vector<int> nearest(volumes.layers.size(), farthest_octave);
  int farthest = -farthest_octave;
  for (const LayerUse& use : volumes.uses) {
    const Volume& volume = volumes.layers[use.layer]->volume();
    for (const glm::dvec3& corner : box_corners(volume, first, use.layer == 0 ? scene.repeat : glm::ivec3(1))) {
      const bool one_depth = camera.ortho > 0 || scene.mode == Mode::slice;
      const int octave = one_depth ? 0 : octave_of(glm::dot(corner - camera.eye, view_axes(camera).forward) / distance);
      nearest[use.layer] = std::min(nearest[use.layer], octave);
      farthest = std::max(farthest, octave);
    }
  }

  std::vector<Cascade> cascades;
  for (int octave = std::min(std::ranges::min(nearest), farthest); octave <= farthest; ++octave) {
    std::vector<int> levels(volumes.layers.size());
    for (const LayerUse& use : volumes.uses) {
      const double pixel = std::ldexp(pixel_at_target, std::max(octave, nearest[use.layer]));
      levels[use.layer] = level_for(volumes, use.layer, first, pixel);
    }
    if (cascades.empty() || cascades.back().levels != levels) cascades.push_back({.levels = levels});
    cascades.back().far = octave < farthest ? distance * std::exp2(octave + 0.5) : INFINITY;
  }
  return cascades;
}

}  // namespace splinecast
