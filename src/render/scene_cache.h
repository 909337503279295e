#pragma once

#include "dynamics/swarm.h"
#include "render/scene_resources.h"
#include "render/solids.h"

namespace splinecast {

// What the last few Scenes needed on the device, apart from their volumes.
class SceneCache {
 public:
  explicit SceneCache(gpu::Device& device) : device_(&device) {}

  // `levels` are the finest in use, by layer.
  std::shared_ptr<SceneResources> resources(const Scene& scene, const GridInfo& first, const DeviceVolumes& volumes,
                                            const std::vector<int>& levels, gpu::Backend& backend);
  // `height` is the picture's.
  std::shared_ptr<Solids> solids(const Scene& scene, const LayerVolumes& volumes, gpu::Backend& backend, double step,
                                 int height);
  // Null where the Scene shows no particles. `bytes_in_use` are the volumes'.
  std::shared_ptr<Swarm> swarm(const Scene& scene, const DeviceSettings& settings, const Volume& first,
                               size_t bytes_in_use, gpu::Backend& backend);

  void drop_resources() { scenes_.clear(); }
  // For other volumes. The particles go on unless the first is another.
  void drop_all(bool keep_particles);

 private:
  struct KeptScene {
    Scene key;
    std::vector<std::weak_ptr<CodedVolume>> layers;
    std::vector<int> levels;
    std::weak_ptr<LayerPool> pool;
    std::shared_ptr<SceneResources> resources;
  };
  struct KeptSolids {
    std::tuple<Scene, double, int> key;
    std::shared_ptr<Solids> solids;
  };
  struct KeptSwarm {
    Particles release;
    Filter filter = Filter::cubic;
    Edges edges{};
    std::shared_ptr<Swarm> swarm;
  };

  gpu::Device* device_;
  std::vector<KeptScene> scenes_;  // the last used first
  std::vector<KeptSolids> solids_;
  std::vector<KeptSwarm> swarms_;
};

}  // namespace splinecast
