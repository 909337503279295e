#include "render/scene_cache.h"

#include <algorithm>

#include "scene/cuts.h"

namespace splinecast {
namespace {

constexpr size_t kept_scenes = 4;
constexpr size_t kept_swarms = 2;  // for a split view

// `scene` without what SceneResources does not depend on, such as most of the camera.
Scene resources_key(Scene scene) {
  scene.camera = {.eye = cutaway_side(scene)};
  scene.particles = {};
  scene.layout = {};
  scene.refine = 1;
  scene.lighting = {.sky = scene.lighting.sky};
  return without_figure(std::move(scene));
}

}  // namespace

void SceneCache::drop_all(bool keep_particles) {
  scenes_.clear();
  solids_.clear();
  if (!keep_particles) swarms_.clear();
}

std::shared_ptr<SceneResources> SceneCache::resources(const Scene& scene, const GridInfo& first,
                                                      const DeviceVolumes& volumes, const std::vector<int>& levels,
                                                      gpu::Backend& backend) {
  Scene key = resources_key(scene);
  auto found = std::ranges::find_if(scenes_, [&](const KeptScene& kept) {
    const auto same = [](const auto& old, const auto& now) { return old.lock() == now; };
    return std::ranges::equal(kept.layers, volumes.layers, same) && same(kept.pool, volumes.pool) &&
           kept.levels == levels && kept.key == key;
  });
  if (found == scenes_.end()) {
    auto made = std::make_shared<SceneResources>(*device_, backend, scene, first, volumes, levels);
    if (scenes_.size() == kept_scenes) scenes_.pop_back();
    found = scenes_.insert(
        scenes_.end(),
        {std::move(key), {volumes.layers.begin(), volumes.layers.end()}, levels, volumes.pool, std::move(made)});
  }
  std::rotate(scenes_.begin(), found, found + 1);
  return scenes_.front().resources;
}

std::shared_ptr<Solids> SceneCache::solids(const Scene& scene, const LayerVolumes& volumes, gpu::Backend& backend,
                                           double step, int height) {
  std::tuple key(Solids::key(scene), step, height);
  auto found = std::ranges::find(solids_, key, &KeptSolids::key);
  if (found == solids_.end()) {
    auto made = std::make_shared<Solids>(*device_, backend, scene, volumes, step, height);
    if (solids_.size() == kept_scenes) solids_.pop_back();
    found = solids_.insert(solids_.end(), {std::move(key), std::move(made)});
  }
  std::rotate(solids_.begin(), found, found + 1);
  return solids_.front().solids;
}

std::shared_ptr<Swarm> SceneCache::swarm(const Scene& scene, const DeviceSettings& settings, const Volume& first,
                                         size_t bytes_in_use, gpu::Backend& backend) {
  const Layer& layer = scene.first();
  if (scene.mode == Mode::slice || scene.mode == Mode::samples) return nullptr;
  Particles release = scene.particles;
  release.steps = 0;
  // Particles only go forwards, so an earlier step means a new release.
  std::erase_if(swarms_, [&](const KeptSwarm& kept) {
    return kept.release != release || kept.edges != layer.edges || kept.swarm->steps() > scene.particles.steps;
  });
  if (release.count == 0 || !first.has_voxels) return nullptr;
  const auto found = std::ranges::find(swarms_, layer.filter, &KeptSwarm::filter);
  if (found != swarms_.end()) return found->swarm;
  if (swarms_.size() == kept_swarms) swarms_.erase(swarms_.begin());
  swarms_.push_back(
      {release, layer.filter, layer.edges,
       std::make_shared<Swarm>(*device_, backend, first, FieldOptions{layer.filter, layer.edges, settings}, release,
                               bytes_in_use)});
  return swarms_.back().swarm;
}

}  // namespace splinecast
