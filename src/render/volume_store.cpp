#include "render/volume_store.h"

#include <algorithm>

#include "base/error.h"

namespace splinecast {
namespace {

struct LayerPlans {
  std::map<size_t, BrickPlan> by_layer;
  size_t bytes = 0;
};

// No layer gets more than a common allowance, which falls until all fit. So the largest is the first to be reduced.
LayerPlans plan_layers(const Scene& scene, const LayerVolumes& volumes, const std::vector<LayerUse>& uses, Fetch fetch,
                       const BrickLimits& limits) {
  const bool pooled = is_pooled(scene, uses);
  const Fetch own_fetch = pooled ? Fetch::buffer : fetch;
  for (BrickLimits allowed = limits;;) {
    LayerPlans plans;
    std::vector<glm::ivec3> dims;
    size_t largest = 0;
    for (const auto& [index, role] : uses) {
      if (plans.by_layer.contains(index)) continue;
      const Edges edges = scene.layers[index].edges;
      const Crop crop = index == 0 && scene.repeat == glm::ivec3(1) ? scene.crop : Crop{};
      allowed.one_brick = pooled || index > 0;
      const BrickPlan& plan = plans.by_layer[index] =
          plan_bricks(volumes[index]->dims, crop, edges, own_fetch, allowed);
      dims.push_back(plan.bricks(edges).front().source.count());
      largest = std::max(largest, plan.bytes(edges, own_fetch));
      plans.bytes += plan.bytes(edges, own_fetch);
    }
    const glm::ivec3 pool = LayerPool::size_for(dims);
    if (pooled) plans.bytes += grid_bytes(pool, fetch) - (fetch == Fetch::packed ? grid_bytes(pool, Fetch::buffer) : 0);
    if (plans.bytes <= limits.memory && (!pooled || within_limits(limits.device, pool, fetch))) return plans;
    allowed.memory = largest - 1;
  }
}

// Moves it to the front, or puts it there.
template <typename Item>
void use_first(std::vector<Item>& items, const Item& item) {
  std::erase(items, item);
  items.insert(items.begin(), item);
}

}  // namespace

void VolumeStore::set_volumes(LayerVolumes volumes) {
  if (volumes == volumes_) return;
  volumes_ = std::move(volumes);
  pools_.clear();
  std::erase_if(residents_, [&](const auto& resident) {
    return std::ranges::none_of(volumes_, [&](const auto& volume) { return volume.get() == &resident->volume(); });
  });
  known_too_much_ = std::numeric_limits<size_t>::max();
}

// Bricks that suit both APIs are not built again when the back end is switched. A pool cannot be cut into bricks, so it
// takes all that its own API allows.
BrickLimits VolumeStore::limits(const DeviceSettings& settings, bool pooled) const {
  const gpu::DeviceInfo& device = pooled ? device_->backend(settings.backend).info() : device_->common_limits();
  const size_t memory = std::min(device_->common_limits().memory / 5 * 4, known_too_much_ / 2);
  return {device, settings.max_memory > 0 ? std::min(memory, settings.max_memory) : memory};
}

std::shared_ptr<ResidentVolume> VolumeStore::resident_for(const Layer& layer,
                                                          const std::shared_ptr<const Volume>& volume,
                                                          const BrickPlan& plan) {
  const auto found = std::ranges::find_if(residents_, [&](const auto& resident) {
    return &resident->volume() == volume.get() && resident->filter() == layer.filter &&
           resident->edges() == layer.edges && resident->plan().serves(plan);
  });
  auto resident = found != residents_.end()
                      ? *found
                      : std::make_shared<ResidentVolume>(*device_, volume, layer.filter, layer.edges, plan);
  use_first(residents_, resident);
  return resident;
}

std::shared_ptr<LayerPool> VolumeStore::pool_for(LayerPool::Members members) {
  const auto found = std::ranges::find_if(pools_, [&](const auto& pool) { return pool->members() == members; });
  auto pool = found != pools_.end() ? *found : std::make_shared<LayerPool>(*device_, std::move(members));
  use_first(pools_, pool);
  return pool;
}

DeviceVolumes VolumeStore::place(const Scene& scene, const DeviceSettings& settings, Fetch fetch) {
  DeviceVolumes placed{layer_uses(scene, volumes_), {volumes_.size(), nullptr}};
  const BrickLimits room = limits(settings, is_pooled(scene, placed.uses));
  const LayerPlans plans = plan_layers(scene, volumes_, placed.uses, fetch, room);
  placed.bytes = placed_bytes_ = plans.bytes;

  LayerPool::Members members;
  size_t most_bytes = 0;
  for (const auto& [index, plan] : plans.by_layer) {
    placed.layers[index] = resident_for(scene.layers[index], volumes_[index], plan);
    if (std::ranges::count(members, placed.layers[index]) == 0) members.push_back(placed.layers[index]);
    most_bytes += grid_bytes(volumes_[index]->dims + 2 * grid_padding, Fetch::packed);
    if (plan.reduction == 1 || !placed.notice.empty()) continue;
    placed.notice = fmt::format("{} is shown reduced {} times, to fit {:.4g} MB of device memory.{}",
                                volumes_[index]->name, plan.reduction, static_cast<double>(room.memory) / 1e6,
                                index == 0 ? " Crop it to see a part in full." : "");
  }
  if (is_pooled(scene, placed.uses)) placed.pool = pool_for(members);

  // With room to spare, a second form and every fetch's storage stay, for a split view.
  const bool roomy = (members.size() > 1 ? 5 : 3) * most_bytes <= room.memory;
  residents_.resize(std::min(residents_.size(), (roomy ? 2 : 1) * std::max<size_t>(members.size(), 1)));
  pools_.resize(std::min<size_t>(pools_.size(), roomy ? 2 : placed.pool || scene.mode == Mode::slice ? 1 : 0));
  if (!roomy && scene.mode != Mode::slice) {
    for (const auto& member : members) member->keep_only(placed.pool ? Fetch::buffer : fetch);
    if (placed.pool) placed.pool->keep_only(fetch);
  }
  return placed;
}

bool VolumeStore::shrink() {
  residents_.clear();
  pools_.clear();
  constexpr size_t hopeless = size_t{4} << 20;
  if (placed_bytes_ < hopeless) return false;
  known_too_much_ = placed_bytes_;
  return true;
}

}  // namespace splinecast
