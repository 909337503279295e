#pragma once

#include <span>
#include <unordered_map>

#include "gpu/kernel_spec.h"
#include "gpu/pace.h"
#include "gpu/resources.h"

namespace splinecast::gpu {

struct DeviceInfo {
  std::string name;
  std::string vendor;
  std::string driver;
  bool software = false;                // runs on the CPU
  bool doubles = false;                 // kernels may use double
  int max_texture_2d = 0;               // texels a side
  int max_texture_3d = 0;               // texels a side
  size_t max_buffer = 0;                // bytes
  size_t max_struct_buffer = SIZE_MAX;  // bytes, where a buffer of structs has a lower limit
  size_t memory = 0;                    // bytes of its own; 0 where the driver does not say
  int max_group_items = 0;              // in one work-group

  // Mesa's software driver, under OpenGL or rusticl. It ends a kernel's loops after 65,535 iterations in all.
  bool is_llvmpipe() const { return name.starts_with("llvmpipe"); }
};

// Of the work between two calls of `finish`.
struct Timing {
  double kernel_ms = 0;    // the device's timer, over every kernel
  double handover_ms = 0;  // wall time spent acquiring and releasing shared memory
  double copy_ms = 0;      // wall time spent copying between the APIs through the host
};

// Compiled for one Backend, which owns it.
struct Kernel;
class Driver;
class Exchange;
struct Use;
enum class Access;

// Builds kernels, binds resources, runs and times; it knows nothing of volumes or rays. Work is done in order.
// It checks each request, has the Exchange bring the memory, and calls the Driver of its API.
class Backend {
 public:
  Backend(Api api, Driver& driver, Exchange& exchange);
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  ~Backend();

  Api api() const { return api_; }
  const DeviceInfo& info() const;

  // Compiles once for each distinct spec, and caches the result on disk. A second call is cheap.
  const Kernel& build(const KernelSpec& spec);

  // Queues at least `items` items: whole work-groups, so a kernel checks its own bounds. `resources` follow the spec's
  // slots. On a GPU, work that is not known to be brief is cut into several launches, each timed before the next.
  // `cost` is the work of one item, for a kernel whose items take longer in some calls than in others.
  template <typename Params>
  void run(const Kernel& kernel, glm::ivec3 items, const Params& params, const std::vector<const Resource*>& resources,
           double cost = 1) {
    launch(kernel, items, block_of(params), resources, cost);
  }
  // The same in one launch, for a caller that keeps its launches short itself.
  template <typename Params>
  void run_whole(const Kernel& kernel, glm::ivec3 items, const Params& params,
                 const std::vector<const Resource*>& resources) {
    launch(kernel, items, block_of(params), resources, 0);
  }

  // These return when the host's memory is free to use. Offsets are in bytes; texels are in their own format.
  void write(const Buffer& buffer, std::span<const std::byte> bytes, size_t offset = 0);
  void write(const Texture& texture, std::span<const std::byte> bytes);
  void write(const Texture& texture, std::span<const std::byte> bytes, const Part& texels);
  void read(const Buffer& buffer, std::span<std::byte> bytes, size_t offset = 0);
  void read(const Texture& texture, std::span<std::byte> bytes);

  // These stay on the device.
  void fill(const Buffer& buffer, uint32_t word);
  void copy(const Buffer& from, const Texture& to);

  // Takes over shared memory now, ahead of its use. On the `gl` route a hand-over between two of a frame's kernels
  // costs more than one before the first. A picture must be presented again afterwards.
  void take(const Resource& resource);

  // Waits for all queued work.
  Timing finish();

 private:
  template <typename Params>
  static std::span<const std::byte> block_of(const Params& params) {
    static_assert(sizeof(Params) % 16 == 0, "parameter blocks are made of whole vec4s");
    return std::as_bytes(std::span(&params, 1));
  }
  void launch(const Kernel& kernel, glm::ivec3 items, std::span<const std::byte> params,
              std::span<const Resource* const> resources, double cost);
  void prepare(std::span<const Use> uses);
  Memory& prepare(const Resource& resource, Access access);

  Api api_;
  Driver* driver_;
  Exchange* exchange_;
  std::unordered_map<std::string, std::unique_ptr<Kernel>> kernels_;
  Timing spent_;
  double reported_kernel_ms_ = 0;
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
