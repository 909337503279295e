#include "gpu/driver_backend.h"

#include "base/error.h"

namespace splinecast::gpu {
namespace {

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

const Kernel& DriverBackend::build(const KernelSpec& spec) {
  std::unique_ptr<Kernel>& kernel = kernels_[identity(spec)];
  if (!kernel) {
    kernel = driver_->compile(spec);
    kernel->spec = spec;
  }
  return *kernel;
}

void DriverBackend::launch(const Kernel& kernel, glm::ivec3 items, std::span<const std::byte> params,
                           std::span<const Resource* const> resources) {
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
  driver_->dispatch(kernel, (items - 1) / spec.group + 1, params, memories);
}

void DriverBackend::write(const Buffer& buffer, std::span<const std::byte> bytes, size_t offset) {
  require_within(buffer, offset, bytes.size());
  if (bytes.empty()) return;
  driver_->write(prepare(buffer, bytes.size() == buffer.bytes() ? Access::replace : Access::modify), bytes, offset);
}

void DriverBackend::write(const Texture& texture, std::span<const std::byte> bytes) {
  require_whole(texture, bytes.size());
  driver_->write(prepare(texture, Access::replace), bytes, 0);
}

void DriverBackend::read(const Buffer& buffer, std::span<std::byte> bytes, size_t offset) {
  require_within(buffer, offset, bytes.size());
  if (!bytes.empty()) driver_->read(prepare(buffer, Access::read), bytes, offset);
}

void DriverBackend::read(const Texture& texture, std::span<std::byte> bytes) {
  require_whole(texture, bytes.size());
  driver_->read(prepare(texture, Access::read), bytes, 0);
}

void DriverBackend::fill(const Buffer& buffer, uint32_t word) {
  require_within(buffer, 0, 0);
  driver_->fill(prepare(buffer, Access::replace), word);
}

void DriverBackend::copy(const Buffer& from, const Texture& to) {
  require_within(to, 0, 0);
  require_within(from, 0, to.bytes());
  prepare(std::array{Use{&from.memory(), Access::read}, Use{&to.memory(), Access::replace}});
  driver_->copy(from.memory(), to.memory());
}

void DriverBackend::take(const Resource& resource) {
  if (resource && resource.memory().shared) prepare(resource, Access::read);
}

Timing DriverBackend::finish() {
  driver_->wait();
  const double total_ms = driver_->kernel_ms();
  spent_.kernel_ms = total_ms - std::exchange(reported_kernel_ms_, total_ms);
  return std::exchange(spent_, {});
}

void DriverBackend::prepare(std::span<const Use> uses) {
  const Timing cost = exchange_->prepare(api_, uses);
  spent_.handover_ms += cost.handover_ms;
  spent_.copy_ms += cost.copy_ms;
}

Memory& DriverBackend::prepare(const Resource& resource, Access access) {
  prepare(std::array{Use{&resource.memory(), access}});
  return resource.memory();
}

}  // namespace splinecast::gpu
