#pragma once

#include <span>

#include "gpu/kernel_spec.h"
#include "gpu/resources.h"

namespace splinecast::gpu {

struct DeviceInfo {
  std::string name;
  std::string vendor;
  std::string driver;
  bool software = false;    // runs on the CPU
  bool doubles = false;     // kernels may use double
  int max_texture_2d = 0;   // texels a side
  int max_texture_3d = 0;   // texels a side
  size_t max_buffer = 0;    // bytes
  size_t memory = 0;        // bytes; 0 where the driver does not say
  int max_group_items = 0;  // in one work-group
};

// Of the work between two calls of `finish`.
struct Timing {
  double kernel_ms = 0;    // the device's timer, over every kernel
  double handover_ms = 0;  // wall time spent acquiring and releasing shared memory
  double copy_ms = 0;      // wall time spent copying between the APIs through the host
};

// Compiled for one Backend, which owns it.
struct Kernel;

// Builds kernels, binds resources, runs and times; it knows nothing of volumes or rays. Work is done in order.
class Backend {
 public:
  virtual ~Backend() = default;

  virtual Api api() const = 0;
  virtual const DeviceInfo& info() const = 0;

  // Compiles once for each distinct spec, and caches the result on disk. A second call is cheap.
  virtual const Kernel& build(const KernelSpec& spec) = 0;

  // Queues at least `items` items: whole work-groups, so a kernel checks its own bounds. `resources` follow the spec's
  // slots.
  template <typename Params>
  void run(const Kernel& kernel, glm::ivec3 items, const Params& params,
           const std::vector<const Resource*>& resources) {
    static_assert(sizeof(Params) % 16 == 0, "parameter blocks are made of whole vec4s");
    launch(kernel, items, std::as_bytes(std::span(&params, 1)), resources);
  }

  // These return when the host's memory is free to use. Offsets are in bytes; textures are whole, in their own format.
  virtual void write(const Buffer& buffer, std::span<const std::byte> bytes, size_t offset = 0) = 0;
  virtual void write(const Texture& texture, std::span<const std::byte> bytes) = 0;
  virtual void read(const Buffer& buffer, std::span<std::byte> bytes, size_t offset = 0) = 0;
  virtual void read(const Texture& texture, std::span<std::byte> bytes) = 0;

  // These stay on the device.
  virtual void fill(const Buffer& buffer, uint32_t word) = 0;
  virtual void copy(const Buffer& from, const Texture& to) = 0;

  // Takes over shared memory now, ahead of its use. On the `gl` route a hand-over between two of a frame's kernels
  // costs more than one before the first. A picture must be presented again afterwards.
  virtual void take(const Resource& resource) = 0;

  // Waits for all queued work.
  virtual Timing finish() = 0;

 protected:
  virtual void launch(const Kernel& kernel, glm::ivec3 items, std::span<const std::byte> params,
                      std::span<const Resource* const> resources) = 0;
};

template <typename Container>
std::span<const std::byte> bytes_of(const Container& elements) {
  return std::as_bytes(std::span(elements));
}

template <typename Container>
std::span<std::byte> writable_bytes_of(Container& elements) {
  return std::as_writable_bytes(std::span(elements));
}

}  // namespace splinecast::gpu
