#pragma once

#include "dynamics/swarm.h"
#include "render/scene_resources.h"
#include "render/volume_store.h"

namespace splinecast {

// `scene` without what SceneResources does not depend on, such as the camera.
Scene resources_key(Scene scene);

// What the last few Scenes needed on the device, apart from their volumes.
class SceneCache {
 public:
  explicit SceneCache(gpu::Device& device) : device_(&device) {}

  // `height` is the picture's.
  std::shared_ptr<SceneResources> resources(const Scene& scene, const DeviceVolumes& volumes, gpu::Backend& backend,
                                            int height);
  // Null where the Scene shows no particles.
  std::shared_ptr<Swarm> swarm(const Scene& scene, const DeviceSettings& settings, const DeviceVolumes& volumes,
                               gpu::Backend& backend);

  void drop_resources() { scenes_.clear(); }
  // For a new main volume.
  void drop_all() { *this = SceneCache(*device_); }

 private:
  struct KeptScene {
    Scene key;
    int height = 0;
    std::weak_ptr<ResidentVolume> volume;
    std::weak_ptr<ResidentVolume> overlay;
    std::shared_ptr<SceneResources> resources;
  };
  struct KeptSwarm {
    Particles release;
    Filter filter = Filter::cubic;
    Edges edges{};
    std::shared_ptr<Swarm> swarm;
  };

  gpu::Device* device_;
  std::vector<KeptScene> scenes_;  // the last used first
  std::vector<KeptSwarm> swarms_;
};

}  // namespace splinecast
