#include "gpu/backend.h"

#include <cmath>
#include <glm/common.hpp>

#include "base/error.h"
#include "gpu/exchange.h"

namespace splinecast::gpu {
namespace {

// Fewer would leave a GPU idle, and make a launch no shorter.
constexpr int fewest_launch_items = 4096;

std::string identity(const KernelSpec& spec) {
  std::string text = fmt::format("{} {} {} {} {} {} {}", spec.file, spec.header, spec.params_type, spec.group.x,
                                 spec.group.y, spec.group.z, spec.fragment);
  for (const Slot& slot : spec.slots)
    text += fmt::format(",{} {} {}", slot.name, static_cast<int>(slot.kind), slot.element);
  for (const auto& [key, value] : spec.defines) text += fmt::format(";{} {}", key, value);
  return text;
}

bool suits(const Slot& slot, const Shape& shape) {
  if (slot.kind == Slot::Kind::read_buffer || slot.kind == Slot::Kind::write_buffer) return !shape.texture;
  if (!shape.texture) return false;
  if (slot.kind == Slot::Kind::picture && shape.texture->format != Format::rgba8) return false;
  return shape.texture->dimensions == (slot.kind == Slot::Kind::picture || slot.kind == Slot::Kind::texture_2d ? 2 : 3);
}

void require_within(const Resource& resource, size_t offset, size_t bytes) {
  if (!resource || offset > resource.bytes() || bytes > resource.bytes() - offset) {
    fail("{} bytes at {} do not lie in device memory of {} bytes", bytes, offset, resource.bytes());
  }
}

void require_whole(const Texture& texture, size_t bytes) {
  if (!texture || bytes != texture.bytes()) fail("{} bytes do not match a texture of {} bytes", bytes, texture.bytes());
}

}  // namespace

Backend::Backend(Api api, Driver& driver, Exchange& exchange) : api_(api), driver_(&driver), exchange_(&exchange) {}
Backend::~Backend() = default;

const DeviceInfo& Backend::info() const { return driver_->info(); }

const Kernel& Backend::build(const KernelSpec& spec) {
  std::unique_ptr<Kernel>& kernel = kernels_[identity(spec)];
  if (!kernel) {
    kernel = driver_->compile(spec);
    kernel->spec = spec;
  }
  return *kernel;
}

void Backend::launch(const Kernel& kernel, glm::ivec3 items, std::span<const std::byte> params,
                     std::span<const Resource* const> resources, double cost) {
  const KernelSpec& spec = kernel.spec;
  if (resources.size() != spec.slots.size()) {
    fail("kernels/{}: {} resources for {} slots", spec.file, resources.size(), spec.slots.size());
  }
  std::vector<Use> uses;
  std::vector<Memory*> memories;
  for (size_t i = 0; i < resources.size(); ++i) {
    const Slot& slot = spec.slots[i];
    if (!resources[i] || !*resources[i] || !suits(slot, resources[i]->memory().shape)) {
      fail("kernels/{}: the slot '{}' has no resource of its kind", spec.file, slot.name);
    }
    const bool written = slot.kind == Slot::Kind::write_buffer || slot.kind == Slot::Kind::picture;
    memories.push_back(&resources[i]->memory());
    uses.push_back({memories.back(), written ? Access::modify : Access::read});
  }
  if (items.x <= 0 || items.y <= 0 || items.z <= 0) return;
  prepare(uses);

  const Part all{.count = (items - 1) / spec.group + 1};
  const double group_items = spec.group.x * spec.group.y * spec.group.z;
  const double group_work = cost * group_items;
  if (cost == 0 || spec.fragment || !driver_->cuts_launches) return driver_->dispatch({&kernel, all}, params, memories);
  for (size_t done = 0; done < all.size();) {
    if (done > 0) driver_->kernel_ms();  // the last part's time sets the pace
    const double most = std::max(kernel.pace.limit() / group_work, std::ceil(fewest_launch_items / group_items));
    const Part part = next_part(all.count, done, static_cast<size_t>(most));
    driver_->dispatch({&kernel, part, group_work * static_cast<double>(part.size())}, params, memories);
    done += part.size();
  }
}

void Backend::write(const Buffer& buffer, std::span<const std::byte> bytes, size_t offset) {
  require_within(buffer, offset, bytes.size());
  if (bytes.empty()) return;
  driver_->write(prepare(buffer, bytes.size() == buffer.bytes() ? Access::replace : Access::modify), bytes, offset);
}

void Backend::write(const Texture& texture, std::span<const std::byte> bytes) {
  require_whole(texture, bytes.size());
  driver_->write(prepare(texture, Access::replace), bytes, 0);
}

void Backend::write(const Texture& texture, std::span<const std::byte> bytes, const Part& texels) {
  require_within(texture, 0, bytes.size());
  const TextureSpec& spec = texture.spec();
  if (glm::clamp(texels.first, glm::ivec3(0), spec.size - texels.count) != texels.first ||
      bytes.size() != texels.size() * texel_bytes(spec.format)) {
    fail("{} bytes do not match a box of {} texels within a texture", bytes.size(), texels.size());
  }
  driver_->write_texels(prepare(texture, Access::modify), bytes, texels);
}

void Backend::read(const Buffer& buffer, std::span<std::byte> bytes, size_t offset) {
  require_within(buffer, offset, bytes.size());
  if (!bytes.empty()) driver_->read(prepare(buffer, Access::read), bytes, offset);
}

void Backend::read(const Texture& texture, std::span<std::byte> bytes) {
  require_whole(texture, bytes.size());
  driver_->read(prepare(texture, Access::read), bytes, 0);
}

void Backend::fill(const Buffer& buffer, uint32_t word) {
  require_within(buffer, 0, 0);
  driver_->fill(prepare(buffer, Access::replace), word);
}

void Backend::copy(const Buffer& from, const Texture& to) {
  require_within(to, 0, 0);
  require_within(from, 0, to.bytes());
  prepare(std::array{Use{&from.memory(), Access::read}, Use{&to.memory(), Access::replace}});
  driver_->copy(from.memory(), to.memory());
}

void Backend::take(const Resource& resource) {
  if (resource && resource.memory().shared) prepare(resource, Access::read);
}

Timing Backend::finish() {
  driver_->wait();
  const double total_ms = driver_->kernel_ms();
  spent_.kernel_ms = total_ms - std::exchange(reported_kernel_ms_, total_ms);
  return std::exchange(spent_, {});
}

void Backend::prepare(std::span<const Use> uses) {
  const Timing cost = exchange_->prepare(api_, uses);
  spent_.handover_ms += cost.handover_ms;
  spent_.copy_ms += cost.copy_ms;
}

Memory& Backend::prepare(const Resource& resource, Access access) {
  prepare(std::array{Use{&resource.memory(), access}});
  return resource.memory();
}

}  // namespace splinecast::gpu
