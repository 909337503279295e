#pragma once

#include "render/layer_pool.h"
#include "render/layer_uses.h"
#include "render/pages/page_pool.h"

namespace splinecast {

// A Scene's volumes as they lie on the device: all of them whole, or all of them in pages.
struct DeviceVolumes {
  std::vector<LayerUse> uses;
  std::vector<std::shared_ptr<CodedVolume>> layers;  // by layer; null for one that is not drawn
  std::vector<bool> follows_view;                    // by layer: whether its level does, or else is 0
  bool together = false;                             // see is_marched_together
  std::shared_ptr<LayerPool> pool;                   // where they are whole, and marched together
  std::shared_ptr<PagePool> pages;
  Fetch fetch = Fetch::buffer;
  size_t bytes = 0;

  ResidentVolume& resident(size_t layer) const { return dynamic_cast<ResidentVolume&>(*layers[layer]); }
  PagedVolume& paged(size_t layer) const { return dynamic_cast<PagedVolume&>(*layers[layer]); }
};

// Decides in what form a Scene's volumes lie on the device, and keeps those forms while memory allows.
class VolumeStore {
 public:
  explicit VolumeStore(gpu::Device& device) : device_(&device) {}

  void set_volumes(LayerVolumes volumes);
  const LayerVolumes& volumes() const { return volumes_; }
  // The bytes of the device's memory that the volumes may take.
  size_t memory(const DeviceSettings& settings) const;
  // Whether all that are drawn can lie whole on the device, for `fetch`.
  bool fits(const Scene& scene, const DeviceSettings& settings, Fetch fetch) const;
  // And in half of the memory, as a form must that is only faster.
  bool fits_with_ease(const Scene& scene, const DeviceSettings& settings, Fetch fetch) const;
  // Whether pages are read faster from a texture, or have overflowed a buffer that holds far fewer.
  bool needs_texture(const DeviceSettings& settings) const;

  // `fetch` is not `automatic`, and where they do not fit it is `buffer` or `texture`.
  DeviceVolumes place(const Scene& scene, const DeviceSettings& settings, Fetch fetch);
  size_t placed_bytes() const { return placed_bytes_; }
  // After a failed allocation: frees all, and plans for less from now on. False if there is no less to try.
  bool shrink();

 private:
  void place_whole(DeviceVolumes& placed, const Scene& scene, const DeviceSettings& settings, Fetch fetch);
  void place_in_pages(DeviceVolumes& placed, const Scene& scene, const DeviceSettings& settings, Fetch fetch);
  PagePool::Shape page_shape(const DeviceSettings& settings, Fetch fetch) const;
  size_t page_entries() const;

  gpu::Device* device_;
  LayerVolumes volumes_;
  // The last used come first.
  std::vector<std::shared_ptr<ResidentVolume>> residents_;
  std::vector<std::shared_ptr<LayerPool>> pools_;
  std::shared_ptr<PagePool> pages_;
  size_t placed_bytes_ = 0;
  size_t known_too_much_ = std::numeric_limits<size_t>::max();
};

}  // namespace splinecast
