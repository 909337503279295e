#pragma once

#include <functional>

#include "gpu/backend.h"
#include "gpu/memory.h"
#include "gpu/pace.h"

namespace splinecast::gpu {

struct Kernel {
  virtual ~Kernel() = default;
  KernelSpec spec;
  mutable Pace pace{1 << 13};  // in items, times their cost
};

struct Launch {
  const Kernel* kernel = nullptr;
  Part groups;
  double work = 0;  // in the unit of the kernel's pace; 0 where its time should not change that
};

using Uuid = std::array<unsigned char, 16>;

// What decides whether a device can share memory with the other API.
struct SharingSupport {
  std::string vendor;
  bool software = false;
  bool gl_objects = false;  // lists cl_khr_gl_sharing
  bool imports = false;     // takes memory from a file descriptor
  std::optional<Uuid> uuid;
};

// One API's own calls, on memory that is already in its hands.
class Driver {
 public:
  virtual ~Driver() = default;

  virtual const DeviceInfo& info() const = 0;
  virtual std::unique_ptr<Kernel> compile(const KernelSpec& spec) = 0;
  virtual std::unique_ptr<Handle> allocate(const Shape& shape) = 0;

  virtual void dispatch(const Launch& launch, std::span<const std::byte> params, std::span<Memory* const> memories) = 0;
  virtual void write(const Memory& memory, std::span<const std::byte> bytes, size_t offset) = 0;
  virtual void write_texels(const Memory& texture, std::span<const std::byte> bytes, const Part& texels) = 0;
  virtual void read(const Memory& memory, std::span<std::byte> bytes, size_t offset) = 0;
  virtual void fill(const Memory& buffer, uint32_t word) = 0;
  virtual void copy(const Memory& buffer, const Memory& texture) = 0;

  virtual void wait() = 0;
  // Waits for the kernels alone, and returns the sum of their own times so far.
  double kernel_ms() {
    read_timers();
    return kernel_ms_;
  }

  std::function<void()> while_compiling;  // see DeviceOptions
  // False in software, which no watchdog resets, and on a caller's own queue, which must not be waited for.
  bool cuts_launches = false;

 protected:
  // Waits for each launch that has not been recorded, and records it.
  virtual void read_timers() = 0;
  void record(const Launch& launch, double ms);

 private:
  double kernel_ms_ = 0;
};

// Returns once `done`, and calls `meanwhile` every so often if that takes a while.
void wait_until(const std::function<bool()>& done, const std::function<void()>& meanwhile);

// Launches whose timers may be unread at once. Past that, the oldest is waited for.
constexpr size_t max_pending_timers = 256;

// A route by which both APIs see one allocation. OpenCL acquires and releases; OpenGL has what OpenCL does not hold.
struct Link {
  std::function<void(Memory&)> allocate;
  std::function<void(std::span<Memory* const>)> acquire;
  std::function<void(std::span<Memory* const>)> release;
};

// The failures that every driver has, each with its next step.
[[noreturn]] void fail_out_of_memory(const DeviceInfo& device, std::string_view doing);
[[noreturn]] void fail_device_lost(const DeviceInfo& device, std::string_view doing);
[[noreturn]] void fail_build(Api api, const DeviceInfo& device, const KernelSpec& spec, std::string_view log);

// Whether `wanted`, as given to `--device`, is this index or a part of this name in any letter case.
bool names_device(std::string_view wanted, size_t index, std::string_view name);
bool contains_any_case(std::string_view text, std::string_view part);

}  // namespace splinecast::gpu
