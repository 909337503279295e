// What keeps C++ on this side of the C API.
#pragma once

#include <algorithm>
#include <future>
#include <mutex>

#include "base/error.h"
#include "gpu/device.h"
#include "splinecast.h"

namespace splinecast::api {

// Keeps the message of the exception being handled for splinecast_last_error, and returns its status.
splinecast_status note_failure() noexcept;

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

// A caller's struct, which may be of a later version with more members, as long as it uses none of them.
template <typename Struct>
Struct known_members(const Struct* given, std::string_view name) {
  constexpr size_t largest_plausible = 4096;
  const size_t size = required(given, name).struct_size;
  if (size < sizeof(Struct) || size > largest_plausible)
    fail_usage("`{}`: set struct_size with sizeof; it is {}", name, size);
  const auto* bytes = reinterpret_cast<const char*>(given);
  if (std::any_of(bytes + sizeof(Struct), bytes + size, [](char byte) { return byte != 0; })) {
    fail_usage("`{}` uses members that version " SPLINECAST_VERSION " does not have", name);
  }
  return *given;
}

// Lets threads use a Device one at a time. OpenGL is used on a thread of its own, so that whatever context the caller
// has current stays so.
class DeviceTurns {
 public:
  template <typename Work>
  void take(gpu::Device& device, const Work& work) {
    const std::lock_guard lock(mutex_);
    if (!device.has(gpu::Api::gl)) return work();
    apart([&] {
      const Leaving leaving{device};
      work();
    });
  }

  // For making and destroying a Device. Work that makes one ends with `leave_thread`.
  template <typename Work>
  static void apart(const Work& work) {
    std::async(std::launch::async, work).get();
  }

 private:
  struct Leaving {
    gpu::Device& device;
    ~Leaving() { device.leave_thread(); }
  };

  std::mutex mutex_;
};

}  // namespace splinecast::api
