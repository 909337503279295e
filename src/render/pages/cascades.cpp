#include "render/pages/cascades.h"

#include <set>

#include "scene/camera.h"

namespace splinecast {
namespace {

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
  const double pixel_per_depth = 2 * std::tan(glm::radians(camera.fov) / 2) / height;
  const bool one_depth = camera.ortho > 0 || scene.mode == Mode::slice;
  const double one_pixel =
      camera.ortho > 0 ? camera.ortho / height : glm::distance(camera.eye, camera.target) * pixel_per_depth;

  std::vector<double> nearest(volumes.layers.size(), INFINITY);
  std::set<double> borders{INFINITY};
  for (const LayerUse& use : volumes.uses) {
    if (!volumes.follows_view[use.layer] || one_depth) continue;
    const Volume& volume = volumes.layers[use.layer]->volume();
    double farthest = 0;
    for (const glm::dvec3& corner : box_corners(volume, first, use.layer == 0 ? scene.repeat : glm::ivec3(1))) {
      const double depth = glm::dot(corner - camera.eye, view_axes(camera).forward);
      nearest[use.layer] = std::min(nearest[use.layer], depth);
      farthest = std::max(farthest, depth);
    }
    for (const double pixel : volumes.paged(use.layer).level_pixels()) {
      const double depth = pixel * unit_in_first(first, volume) / pixel_per_depth;
      if (depth > nearest[use.layer] && depth < farthest) borders.insert(depth);
    }
  }

  std::vector<Cascade> cascades;
  for (const double far : borders) {
    const double near = cascades.empty() ? 0 : cascades.back().far;
    Cascade& cascade = cascades.emplace_back(Cascade{far, std::vector<int>(volumes.layers.size())});
    for (const LayerUse& use : volumes.uses) {
      const double pixel = one_depth ? one_pixel : std::max(near, nearest[use.layer]) * pixel_per_depth;
      cascade.levels[use.layer] = level_for(volumes, use.layer, first, pixel);
    }
  }
  return cascades;
}

}  // namespace splinecast
