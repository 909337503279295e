#include "render/volume_store.h"

#include <algorithm>
#include <set>

#include "base/error.h"
#include "platform/host_memory.h"

namespace splinecast {
namespace {

// Of pages, unless --max-memory says otherwise: enough for a view at 1080p, and half of a common card.
constexpr size_t usual_pool_bytes = size_t{4} << 30;
// A step may touch 8 pages, and half of the pool is kept for loading.
constexpr size_t fewest_slots_per_layer = 16;
// The page table has one for each 128^3 voxels.
constexpr size_t most_page_entries = size_t{1} << 25;

std::set<size_t> layers_in(const std::vector<LayerUse>& uses) {
  std::set<size_t> layers;
  for (const LayerUse& use : uses) layers.insert(use.layer);
  return layers;
}

std::vector<glm::ivec3> dims_in(const std::vector<LayerUse>& uses, const LayerVolumes& volumes) {
  std::vector<glm::ivec3> dims;
  for (const size_t layer : layers_in(uses)) dims.push_back(volumes[layer]->dims);
  return dims;
}

size_t whole_bytes(std::span<const glm::ivec3> dims, bool pooled, Fetch fetch) {
  size_t bytes = 0;
  for (const glm::ivec3& own : dims) bytes += ResidentVolume::bytes_for(own, pooled ? Fetch::buffer : fetch);
  // A texture is filled from a buffer of the same size.
  if (pooled) bytes += (is_textured(fetch) ? 2 : 1) * stack_bytes(LayerPool::size_for(dims), fetch);
  return bytes;
}

// The one that `is_wanted`, or else a new one, moved to the front.
template <typename Item>
std::shared_ptr<Item> use_first(std::vector<std::shared_ptr<Item>>& items, const auto& is_wanted, const auto& make) {
  auto found = std::ranges::find_if(items, is_wanted);
  if (found == items.end()) found = items.insert(found, make());
  std::rotate(items.begin(), found, found + 1);
  return items.front();
}

}  // namespace

void VolumeStore::set_volumes(LayerVolumes volumes) {
  if (volumes == volumes_) return;
  volumes_ = std::move(volumes);
  pools_.clear();
  std::erase_if(residents_, [&](const auto& resident) {
    return std::ranges::none_of(volumes_, [&](const auto& volume) { return volume.get() == &resident->volume(); });
  });
  if (pages_) pages_->keep_only(volumes_);
  known_too_much_ = std::numeric_limits<size_t>::max();
}

size_t VolumeStore::memory(const DeviceSettings& settings) const {
  const size_t memory = std::min(device_->common_limits().memory / 5 * 4, known_too_much_ / 2);
  return settings.max_memory > 0 ? std::min(memory, settings.max_memory) : memory;
}

// Several layers must fit a pool even for a slice, so that the panes of one view agree.
bool VolumeStore::fits(const Scene& scene, const DeviceSettings& settings, Fetch fetch) const {
  const std::vector<LayerUse> uses = layer_uses(scene, volumes_);
  // A level that was built holds means. Its extremes come as pages, and then the other panes keep to those.
  const bool needs_extremes = scene.mode == Mode::mip || scene.mode == Mode::minip || pages_;
  const auto needs_pages = [&](const LayerUse& use) {
    return volumes_[use.layer]->is_streamed() || (needs_extremes && volumes_[use.layer]->build_named_level);
  };
  if (std::ranges::any_of(uses, needs_pages)) return false;
  const std::vector<glm::ivec3> dims = dims_in(uses, volumes_);
  return whole_bytes(dims, dims.size() > 1 || is_marched_together(scene, uses), fetch) <= memory(settings) &&
         (dims.empty() || within_limits(device_->backend(settings.backend).info(), LayerPool::size_for(dims), fetch));
}

bool VolumeStore::fits_with_ease(const Scene& scene, const DeviceSettings& settings, Fetch fetch) const {
  const glm::ivec3 all = LayerPool::size_for(dims_in(layer_uses(scene, volumes_), volumes_));
  return grid_bytes(all, fetch) <= memory(settings) / 2 && fits(scene, settings, fetch);
}

size_t VolumeStore::page_entries() const {
  size_t entries = 0;
  for (const auto& volume : volumes_) {
    if (!volume->has_voxels) continue;
    entries += PagedVolume::entries_for(volume);
    if (entries > most_page_entries) fail("{}: it has too many voxels to draw; choose a coarser --level", volume->name);
  }
  return entries;
}

// It suits all volumes, shown or not, and both APIs, so that switching either reloads nothing. OpenGL in software has
// limits too low to share.
PagePool::Shape VolumeStore::page_shape(const DeviceSettings& settings, Fetch fetch) const {
  const gpu::DeviceInfo& own = device_->backend(settings.backend).info();
  const bool shares = device_->has(gpu::Api::gl) && !device_->backend(gpu::Api::gl).info().software;
  size_t pages = 0, pages_in_memory = 0, fewest = 0;
  for (const auto& volume : volumes_) {
    if (!volume->has_voxels) continue;
    pages += PagedVolume::pages_for(volume->dims);
    pages_in_memory += volume->is_streamed() ? 0 : PagedVolume::pages_for(volume->dims);
    fewest += fewest_slots_per_layer;
  }
  size_t bytes = memory(settings);
  if (settings.max_memory == 0) {
    bytes = std::min(bytes, std::max(usual_pool_bytes, pages_in_memory * PagePool::slot_bytes));
    if (own.software) bytes = std::min(bytes, host_memory_bytes() / 4);
  }
  // Coarser levels add a seventh.
  return PagePool::Shape::within(std::max(bytes, fewest * PagePool::slot_bytes), pages + pages / 4 + fewest, fetch,
                                 shares ? device_->common_limits() : own);
}

bool VolumeStore::needs_texture(const DeviceSettings& settings) const {
  if (device_->backend(settings.backend).info().software) return false;
  // NVIDIA's OpenGL reads a large buffer three times as slowly, unless its memory is shared with OpenCL.
  if (!device_->has(gpu::Api::cl)) return true;
  return pages_ && (pages_->has_overflowed() || pages_->shape().fetch == Fetch::texture) &&
         2 * page_shape(settings, Fetch::texture).slots() > 3 * page_shape(settings, Fetch::buffer).slots();
}

DeviceVolumes VolumeStore::place(const Scene& scene, const DeviceSettings& settings, Fetch fetch) {
  DeviceVolumes placed{
      layer_uses(scene, volumes_), {volumes_.size(), nullptr}, std::vector<bool>(volumes_.size(), false)};
  placed.together = is_marched_together(scene, placed.uses);
  if (fetch == Fetch::texture && fits_with_ease(scene, settings, Fetch::row_texture)) fetch = Fetch::row_texture;
  placed.fetch = fetch;
  if (fits(scene, settings, fetch)) {
    pages_.reset();
    place_whole(placed, scene, settings, fetch);
  } else {
    residents_.clear();
    pools_.clear();
    place_in_pages(placed, scene, settings, fetch);
  }
  return placed;
}

void VolumeStore::place_whole(DeviceVolumes& placed, const Scene& scene, const DeviceSettings& settings, Fetch fetch) {
  placed.bytes = placed_bytes_ = whole_bytes(dims_in(placed.uses, volumes_), placed.together, fetch);
  LayerPool::Members members;
  size_t most_bytes = 0;
  for (const size_t index : layers_in(placed.uses)) {
    const Layer& layer = scene.layers[index];
    const auto resident = use_first(
        residents_, [&](const auto& it) { return it->is(*volumes_[index], layer.filter, layer.edges); },
        [&] { return std::make_shared<ResidentVolume>(*device_, volumes_[index], layer.filter, layer.edges); });
    placed.layers[index] = resident;
    if (std::ranges::count(members, resident) == 0) members.push_back(resident);
    most_bytes += grid_bytes(resident->size(), Fetch::packed);
  }
  if (placed.together) {
    placed.pool = use_first(
        pools_, [&](const auto& it) { return it->members() == members; },
        [&] { return std::make_shared<LayerPool>(*device_, members); });
  }

  // With room to spare, a second form and every fetch's storage stay, for a split view.
  const bool roomy = (members.size() > 1 ? 5 : 3) * most_bytes <= memory(settings);
  residents_.resize(std::min(residents_.size(), (roomy ? 2 : 1) * std::max<size_t>(members.size(), 1)));
  pools_.resize(std::min<size_t>(pools_.size(), roomy ? 2 : placed.pool || scene.mode == Mode::slice ? 1 : 0));
  if (!roomy && scene.mode != Mode::slice) {
    for (const auto& member : members) member->keep_only(placed.pool ? Fetch::buffer : fetch);
    if (placed.pool) placed.pool->keep_only(fetch);
  }
}

void VolumeStore::place_in_pages(DeviceVolumes& placed, const Scene& scene, const DeviceSettings& settings,
                                 Fetch fetch) {
  const PagePool::Shape shape = page_shape(settings, fetch);
  const auto admit_all = [&] {
    return std::ranges::all_of(placed.uses, [&](const LayerUse& use) {
      const Layer& layer = scene.layers[use.layer];
      return (placed.layers[use.layer] = pages_->admit(volumes_[use.layer], layer.filter, layer.edges)) != nullptr;
    });
  };
  placed_bytes_ = shape.slots() * PagePool::slot_bytes;
  if (!pages_ || pages_->shape() != shape || !admit_all()) {
    pages_.reset();
    // With room for other filters and times, where that costs little.
    const size_t entries = page_entries();
    pages_ = std::make_shared<PagePool>(*device_, device_->backend(settings.backend), shape,
                                        entries + std::min<size_t>(16 * entries, 1 << 20));
    admit_all();
  }
  placed.pages = pages_;
  placed.bytes = pages_->bytes();
  for (const LayerUse& use : placed.uses) {
    const Volume& volume = *volumes_[use.layer];
    const bool fits_memory =
        !volume.is_streamed() && ResidentVolume::bytes_for(volume.dims, Fetch::buffer) <= memory(settings);
    placed.follows_view[use.layer] = !volume.named_level && !fits_memory;
  }
}

bool VolumeStore::shrink() {
  residents_.clear();
  pools_.clear();
  pages_.reset();
  constexpr size_t hopeless = size_t{4} << 20;
  if (placed_bytes_ < hopeless || placed_bytes_ >= known_too_much_) return false;
  known_too_much_ = placed_bytes_;
  return true;
}

}  // namespace splinecast
