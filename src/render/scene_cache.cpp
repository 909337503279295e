#include "render/scene_cache.h"

#include <algorithm>

namespace splinecast {
namespace {

constexpr size_t kept_scenes = 4;
constexpr size_t kept_swarms = 2;  // for a split view

}  // namespace

Scene resources_key(Scene scene) {
  scene.camera = {};
  scene.particles = {};
  scene.layout = {};
  scene.refine = 1;
  return without_figure(std::move(scene));
}

std::shared_ptr<SceneResources> SceneCache::resources(const Scene& scene, const DeviceVolumes& volumes,
                                                      gpu::Backend& backend, int height) {
  // Only the cell's lines depend on the picture's size.
  if (!scene.cell || !volumes.volume->volume().cell) height = 0;
  Scene key = resources_key(scene);
  auto found = std::ranges::find_if(scenes_, [&](const KeptScene& kept) {
    return kept.height == height && kept.volume.lock() == volumes.volume && kept.overlay.lock() == volumes.overlay &&
           kept.key == key;
  });
  if (found == scenes_.end()) {
    auto made =
        std::make_shared<SceneResources>(*device_, backend, scene, *volumes.volume, volumes.overlay.get(), height);
    if (scenes_.size() == kept_scenes) scenes_.pop_back();
    found = scenes_.insert(scenes_.end(), {std::move(key), height, volumes.volume, volumes.overlay, std::move(made)});
  }
  std::rotate(scenes_.begin(), found, found + 1);
  return scenes_.front().resources;
}

std::shared_ptr<Swarm> SceneCache::swarm(const Scene& scene, const DeviceSettings& settings,
                                         const DeviceVolumes& volumes, gpu::Backend& backend) {
  if (scene.mode == Mode::slice || scene.mode == Mode::samples) return nullptr;
  Particles release = scene.particles;
  release.steps = 0;
  // Particles only go forwards, so an earlier step means a new release.
  std::erase_if(swarms_, [&](const KeptSwarm& kept) {
    return kept.release != release || kept.edges != scene.edges || kept.swarm->steps() > scene.particles.steps;
  });
  if (release.count == 0) return nullptr;
  const auto found = std::ranges::find(swarms_, scene.filter, &KeptSwarm::filter);
  if (found != swarms_.end()) return found->swarm;
  if (swarms_.size() == kept_swarms) swarms_.erase(swarms_.begin());
  const size_t in_use = volumes.bytes + volumes.overlay_bytes();
  swarms_.push_back({release, scene.filter, scene.edges,
                     std::make_shared<Swarm>(*device_, backend, volumes.volume->volume(),
                                             FieldOptions{scene.filter, scene.edges, settings}, release, in_use)});
  return swarms_.back().swarm;
}

}  // namespace splinecast
