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

// Bricks that suit both APIs are not built again when the back end is switched.
BrickLimits VolumeStore::limits(const DeviceSettings& settings) const {
  BrickLimits least{
      {.max_texture_3d = std::numeric_limits<int>::max(), .max_buffer = std::numeric_limits<size_t>::max()},
      known_too_much_ / 2};
  for (const gpu::Api api : {gpu::Api::gl, gpu::Api::cl}) {
    if (!device_->has(api)) continue;
    const gpu::DeviceInfo& info = device_->backend(api).info();
    least.device.max_texture_3d = std::min(least.device.max_texture_3d, info.max_texture_3d);
    least.device.max_buffer = std::min(least.device.max_buffer, info.max_buffer);
    // A device that does not give its size is taken to use the host's memory.
    least.memory = std::min(least.memory, info.memory > 0 ? info.memory / 5 * 4 : physical_memory_bytes() / 3);
  }
  if (settings.max_memory > 0) least.memory = std::min(least.memory, settings.max_memory);
  return least;
}

FetchChoice VolumeStore::choose(const Scene& scene, Fetch asked, gpu::Backend& backend, FetchDemand demand) {
  require_compatible(scene.filter, asked);
  if (scene.mode == Mode::iso) {
    return {is_textured(asked) ? Fetch::texture : Fetch::buffer, "Iso-surfaces need each cell's own coefficients."};
  }
  const bool holes = volume_->statistics.non_finite > 0;
  if (asked == Fetch::packed16 && holes) return {Fetch::packed, "Fixed point cannot mark samples that are not finite."};
  if (asked != Fetch::automatic) return {asked, "It was asked for."};
  if (scene.mode == Mode::slice) return {Fetch::buffer, "A slice takes too few samples to gain from another."};

  std::vector<FetchTrial>& trials = trials_[{backend.api(), scene.filter}];
  if (trials.empty()) trials = fetch_trials(*device_, backend, scene.filter);
  if (holes) demand.fixed_point_psnr = 0;
  return choose_fetch(trials, demand);
}

std::shared_ptr<ResidentVolume> VolumeStore::lease_overlay(const Scene& scene, BrickLimits limits) {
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

VolumeStore::Lease VolumeStore::lease(const Scene& scene, const DeviceSettings& settings, gpu::Backend& backend,
                                      std::optional<double> fixed_point_psnr) {
  if (!volume_) fail("there is no volume to draw");
  BrickLimits room = limits(settings);
  const double room_mb = static_cast<double>(room.memory) / 1e6;
  Lease lease{.overlay = lease_overlay(scene, room)};
  room.memory -= lease.overlay_bytes();
  lease.fetch = choose(scene, settings.fetch, backend, {volume_->dims, room.memory / 2, fixed_point_psnr});

  const Crop crop = scene.repeat == glm::ivec3(1) ? scene.crop : Crop{};
  const BrickPlan plan = plan_bricks(volume_->dims, crop, scene.edges, lease.fetch.fetch, room);
  const auto found = std::ranges::find_if(residents_, [&](const auto& resident) {
    return resident->filter() == scene.filter && resident->edges() == scene.edges && resident->plan().serves(plan);
  });
  lease.volume = found != residents_.end()
                     ? *found
                     : std::make_shared<ResidentVolume>(*device_, volume_, scene.filter, scene.edges, plan);
  std::erase(residents_, lease.volume);
  residents_.insert(residents_.begin(), lease.volume);

  // With room to spare, a second form and every fetch's storage stay, for a split view.
  lease.bytes = last_bytes_ = plan.bytes(scene.edges, lease.fetch.fetch);
  const bool roomy = 3 * grid_bytes(volume_->dims + 2 * grid_padding, Fetch::packed) <= room.memory;
  residents_.resize(std::min<size_t>(residents_.size(), roomy ? 2 : 1));
  if (!roomy && scene.mode != Mode::slice) lease.volume->keep_only(lease.fetch.fetch);

  if (plan.reduction > 1) {
    lease.notice =
        fmt::format("{} is shown reduced {} times, to fit {:.4g} MB of device memory. Crop it to see a part in full.",
                    volume_->name, plan.reduction, room_mb);
  } else if (lease.overlay && lease.overlay->plan().reduction > 1) {
    lease.notice = fmt::format("{} is shown reduced {} times, to fit the device.", overlay_->name,
                               lease.overlay->plan().reduction);
  }
  return lease;
}

bool VolumeStore::shrink() {
  residents_.clear();
  resident_overlay_.reset();
  constexpr size_t hopeless = size_t{4} << 20;
  if (last_bytes_ < hopeless) return false;
  known_too_much_ = last_bytes_;
  return true;
}

}  // namespace splinecast
