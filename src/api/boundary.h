// What keeps C++ on this side of the C API.
#pragma once

#include <algorithm>
#include <cstring>
#include <future>
#include <mutex>

#include "base/error.h"
#include "data/volume.h"
#include "gpu/device.h"
#include "splinecast.h"

namespace splinecast::api {

// Keeps the message of the exception being handled for splinecast_last_error, and returns its status.
splinecast_status note_failure() noexcept;

// For this thread's splinecast_last_warnings.
void set_warnings(std::string lines);
std::string warnings_of(const GridInfo& volume);

template <typename Work>
splinecast_status guarded(const Work& work) noexcept {
  try {
    work();
    return SPLINECAST_OK;
  } catch (...) {
    return note_failure();
  }
}

template <typename T>
T& required(T* pointer, std::string_view name) {
  if (pointer == nullptr) fail_usage("`{}` is NULL", name);
  return *pointer;
}

// The size that each struct had when it was first released. Members are only ever added after these bytes, with no
// padding.
template <typename Struct>
constexpr size_t first_size = 0;
template <>
inline constexpr size_t first_size<splinecast_source> = offsetof(splinecast_source, voxel_to_world) + sizeof(double*);
template <>
inline constexpr size_t first_size<splinecast_run> = offsetof(splinecast_run, longest_step_voxels) + sizeof(double);
template <>
inline constexpr size_t first_size<splinecast_query> = offsetof(splinecast_query, hessians) + sizeof(void*);
template <>
inline constexpr size_t first_size<splinecast_relaxation> = offsetof(splinecast_relaxation, kernel_ms) + sizeof(double);

// A caller's struct. Members that its version lacks are 0; those that this version lacks must be.
template <typename Struct>
Struct known_members(const Struct* given, std::string_view name) {
  constexpr size_t largest_plausible = 4096;
  const size_t size = required(given, name).struct_size;
  if (size < first_size<Struct> || size > largest_plausible)
    fail_usage("`{}`: set struct_size with sizeof; it is {}", name, size);
  const size_t shared = std::min(size, sizeof(Struct));
  const auto* bytes = reinterpret_cast<const char*>(given);
  if (std::any_of(bytes + shared, bytes + size, [](char byte) { return byte != 0; })) {
    fail_usage("`{}` uses members that version " SPLINECAST_VERSION " does not have", name);
  }
  Struct known{};
  std::memcpy(&known, given, shared);
  return known;
}

// Fails in a process that was forked from one that has used a device. The drivers' threads are not in the child, and
// it would wait for them for ever.
void claim_devices_for_this_process();

// Lets threads use a Device one at a time. OpenGL is used on a thread of its own, so that whatever context the caller
// has current stays so.
class DeviceTurns {
 public:
  template <typename Work>
  void take(gpu::Device& device, const Work& work) {
    claim_devices_for_this_process();
    const std::lock_guard lock(mutex_);
    if (!device.has(gpu::Api::gl)) return work();
    apart([&] {
      const Leaving leaving{device};
      work();
    });
  }

  // For making a Device. The work ends with `leave_thread`.
  template <typename Work>
  static void apart(const Work& work) {
    claim_devices_for_this_process();
    std::async(std::launch::async, work).get();
  }

  // For what holds a Device. In a forked process it is left alive, since its driver would not answer.
  template <typename T>
  static void destroy(std::unique_ptr<T>& owner) noexcept {
    T* const object = owner.release();
    guarded([&] { apart([&] { delete object; }); });
  }

 private:
  struct Leaving {
    gpu::Device& device;
    ~Leaving() { device.leave_thread(); }
  };

  std::mutex mutex_;
};

}  // namespace splinecast::api
