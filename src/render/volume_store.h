#pragma once

#include "render/layer_pool.h"
#include "render/layer_uses.h"

namespace splinecast {

// A Scene's volumes as they lie on the device.
struct DeviceVolumes {
  std::vector<LayerUse> uses;
  std::vector<std::shared_ptr<ResidentVolume>> layers;  // by layer; null for one that is not drawn
  std::shared_ptr<LayerPool> pool;                      // null unless they are marched together
  size_t bytes = 0;
  std::string notice;
};

// Decides in what form a Scene's volumes lie on the device, and keeps those forms while memory allows.
class VolumeStore {
 public:
  explicit VolumeStore(gpu::Device& device) : device_(&device) {}

  void set_volumes(LayerVolumes volumes);
  const LayerVolumes& volumes() const { return volumes_; }
  // What the device allows, and the bytes of its memory that the volumes may take.
  BrickLimits limits(const DeviceSettings& settings, bool pooled) const;
  // `fetch` is not `automatic`.
  DeviceVolumes place(const Scene& scene, const DeviceSettings& settings, Fetch fetch);
  size_t placed_bytes() const { return placed_bytes_; }
  // After a failed allocation: frees all, and plans for less from now on. False if there is no less to try.
  bool shrink();

 private:
  std::shared_ptr<ResidentVolume> resident_for(const Layer& layer, const std::shared_ptr<const Volume>& volume,
                                               const BrickPlan& plan);
  std::shared_ptr<LayerPool> pool_for(LayerPool::Members members);

  gpu::Device* device_;
  LayerVolumes volumes_;
  // The last used come first.
  std::vector<std::shared_ptr<ResidentVolume>> residents_;
  std::vector<std::shared_ptr<LayerPool>> pools_;
  size_t placed_bytes_ = 0;
  size_t known_too_much_ = std::numeric_limits<size_t>::max();
};

}  // namespace splinecast
