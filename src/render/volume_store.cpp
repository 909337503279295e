#include "render/volume_store.h"

#include <algorithm>

#include "base/error.h"

namespace splinecast {

void VolumeStore::set_volumes(std::shared_ptr<const Volume> volume, std::shared_ptr<const Volume> overlay) {
  if (volume == volume_ && overlay == overlay_) return;
  residents_.clear();
  if (overlay != overlay_) resident_overlay_.reset();
  volume_ = std::move(volume);
  overlay_ = std::move(overlay);
  known_too_much_ = std::numeric_limits<size_t>::max();
}

const Volume& VolumeStore::volume() const {
  if (!volume_) fail("there is no volume to draw");
  return *volume_;
}

// Bricks that suit both APIs are not built again when the back end is switched.
BrickLimits VolumeStore::limits(const DeviceSettings& settings) const {
  const gpu::DeviceInfo& device = device_->common_limits();
  const size_t memory = std::min(device.memory / 5 * 4, known_too_much_ / 2);
  return {device, settings.max_memory > 0 ? std::min(memory, settings.max_memory) : memory};
}

size_t VolumeStore::room(const Scene& scene, const DeviceSettings& settings) {
  const BrickLimits all = limits(settings);
  return all.memory - DeviceVolumes{.overlay = place_overlay(scene, all)}.overlay_bytes();
}

std::shared_ptr<ResidentVolume> VolumeStore::place_overlay(const Scene& scene, BrickLimits limits) {
  if (!overlay_) return nullptr;
  if (scene.overlay.transfer.knots.empty()) fail("the overlay's transfer function has no knots");
  limits.memory /= 3;
  limits.one_brick = true;
  const Edges edges = default_edges(overlay_->periodic);
  const BrickPlan plan = plan_bricks(overlay_->dims, {}, edges, Fetch::buffer, limits);
  if (!resident_overlay_ || resident_overlay_->filter() != scene.overlay.filter ||
      !resident_overlay_->plan().serves(plan)) {
    resident_overlay_ = std::make_shared<ResidentVolume>(*device_, overlay_, scene.overlay.filter, edges, plan);
  }
  return resident_overlay_;
}

DeviceVolumes VolumeStore::place(const Scene& scene, const DeviceSettings& settings, Fetch fetch) {
  BrickLimits room = limits(settings);
  const double room_mb = static_cast<double>(room.memory) / 1e6;
  DeviceVolumes volumes{.overlay = place_overlay(scene, room)};
  room.memory -= volumes.overlay_bytes();

  const Crop crop = scene.repeat == glm::ivec3(1) ? scene.crop : Crop{};
  const BrickPlan plan = plan_bricks(volume().dims, crop, scene.edges, fetch, room);
  const auto found = std::ranges::find_if(residents_, [&](const auto& resident) {
    return resident->filter() == scene.filter && resident->edges() == scene.edges && resident->plan().serves(plan);
  });
  volumes.volume = found != residents_.end()
                       ? *found
                       : std::make_shared<ResidentVolume>(*device_, volume_, scene.filter, scene.edges, plan);
  std::erase(residents_, volumes.volume);
  residents_.insert(residents_.begin(), volumes.volume);

  // With room to spare, a second form and every fetch's storage stay, for a split view.
  volumes.bytes = placed_bytes_ = plan.bytes(scene.edges, fetch);
  const bool roomy = 3 * grid_bytes(volume_->dims + 2 * grid_padding, Fetch::packed) <= room.memory;
  residents_.resize(std::min<size_t>(residents_.size(), roomy ? 2 : 1));
  if (!roomy && scene.mode != Mode::slice) volumes.volume->keep_only(fetch);

  if (plan.reduction > 1) {
    volumes.notice =
        fmt::format("{} is shown reduced {} times, to fit {:.4g} MB of device memory. Crop it to see a part in full.",
                    volume_->name, plan.reduction, room_mb);
  } else if (volumes.overlay && volumes.overlay->plan().reduction > 1) {
    volumes.notice = fmt::format("{} is shown reduced {} times, to fit the device.", overlay_->name,
                                 volumes.overlay->plan().reduction);
  }
  return volumes;
}

bool VolumeStore::shrink() {
  residents_.clear();
  resident_overlay_.reset();
  constexpr size_t hopeless = size_t{4} << 20;
  if (placed_bytes_ < hopeless) return false;
  known_too_much_ = placed_bytes_;
  return true;
}

}  // namespace splinecast
