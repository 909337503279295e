#pragma once

#include "render/resident_volume.h"

namespace splinecast {

// A Scene's volumes as they lie on the device.
struct DeviceVolumes {
  std::shared_ptr<ResidentVolume> volume;
  std::shared_ptr<ResidentVolume> overlay;  // may be null
  size_t bytes = 0;
  std::string notice;

  size_t overlay_bytes() const { return overlay ? overlay->plan().bytes(overlay->edges(), Fetch::buffer) : 0; }
};

// Decides in what form a Scene's volumes lie on the device, and keeps those forms while memory allows.
class VolumeStore {
 public:
  explicit VolumeStore(gpu::Device& device) : device_(&device) {}

  void set_volumes(std::shared_ptr<const Volume> volume, std::shared_ptr<const Volume> overlay);
  bool holds(const Volume* volume) const { return volume_.get() == volume; }
  // Fails where there is none.
  const Volume& volume() const;
  // The bytes of device memory that the main volume may take.
  size_t room(const Scene& scene, const DeviceSettings& settings);
  // `fetch` is not `automatic`.
  DeviceVolumes place(const Scene& scene, const DeviceSettings& settings, Fetch fetch);
  size_t placed_bytes() const { return placed_bytes_; }
  // After a failed allocation: frees all, and plans for less from now on. False if there is no less to try.
  bool shrink();

 private:
  BrickLimits limits(const DeviceSettings& settings) const;
  std::shared_ptr<ResidentVolume> place_overlay(const Scene& scene, BrickLimits limits);

  gpu::Device* device_;
  std::shared_ptr<const Volume> volume_;
  std::shared_ptr<const Volume> overlay_;
  std::vector<std::shared_ptr<ResidentVolume>> residents_;  // the last used first
  std::shared_ptr<ResidentVolume> resident_overlay_;
  size_t placed_bytes_ = 0;  // of the main volume, as last placed
  size_t known_too_much_ = std::numeric_limits<size_t>::max();
};

}  // namespace splinecast
