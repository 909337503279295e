#pragma once

#include <map>

#include "render/fetch_choice.h"
#include "render/resident_volume.h"

namespace splinecast {

// Decides in what form a Scene's volumes lie on the device, and keeps those forms while memory allows.
class VolumeStore {
 public:
  struct Lease {
    std::shared_ptr<ResidentVolume> volume;
    std::shared_ptr<ResidentVolume> overlay;  // may be null
    FetchChoice fetch;
    size_t bytes = 0;
    std::string notice;

    size_t overlay_bytes() const { return overlay ? overlay->plan().bytes(overlay->edges(), Fetch::buffer) : 0; }
  };

  explicit VolumeStore(gpu::Device& device) : device_(&device) {}

  void set_volumes(std::shared_ptr<const Volume> volume, std::shared_ptr<const Volume> overlay);
  bool holds(const Volume* volume) const { return volume_.get() == volume; }
  // `fixed_point_psnr` is as in FetchDemand.
  Lease lease(const Scene& scene, const DeviceSettings& settings, gpu::Backend& backend,
              std::optional<double> fixed_point_psnr);
  // After a failed allocation: frees all, and plans for less from now on. False if there is no less to try.
  bool shrink();

 private:
  BrickLimits limits(const DeviceSettings& settings) const;
  FetchChoice choose(const Scene& scene, Fetch asked, gpu::Backend& backend, FetchDemand demand);
  std::shared_ptr<ResidentVolume> lease_overlay(const Scene& scene, BrickLimits limits);

  gpu::Device* device_;
  std::shared_ptr<const Volume> volume_;
  std::shared_ptr<const Volume> overlay_;
  std::vector<std::shared_ptr<ResidentVolume>> residents_;  // the last used first
  std::shared_ptr<ResidentVolume> resident_overlay_;
  std::map<std::pair<gpu::Api, Filter>, std::vector<FetchTrial>> trials_;
  size_t last_bytes_ = 0;
  size_t known_too_much_ = std::numeric_limits<size_t>::max();
};

}  // namespace splinecast
