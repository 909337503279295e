#include "gpu/driver.h"

#include <thread>

#include "base/error.h"
#include "base/text.h"
#include "base/timing.h"

namespace splinecast::gpu {

void Driver::record(const Launch& launch, double ms) {
  kernel_ms_ += ms;
  if (launch.work > 0) launch.kernel->pace.record(launch.work, launch.work, ms);
}

void wait_until(const std::function<bool()>& done, const std::function<void()>& meanwhile) {
  constexpr double ms_between_calls = 60;
  for (Stopwatch watch; !done(); std::this_thread::sleep_for(std::chrono::milliseconds(1))) {
    if (watch.ms() < ms_between_calls) continue;
    meanwhile();
    watch = {};
  }
}

void fail_out_of_memory(const DeviceInfo& device, std::string_view doing) {
  throw Error(fmt::format("{} has no room for {}. Close other programs that use it, or set --max-memory lower.",
                          device.name, doing),
              Error::Kind::out_of_memory);
}

void fail_device_lost(const DeviceInfo& device, std::string_view doing) {
  throw Error(fmt::format("{} was reset or lost while {}. Start again; if it recurs, try the other --backend.",
                          device.name, doing),
              Error::Kind::device_lost);
}

void fail_build(Api api, const DeviceInfo& device, const KernelSpec& spec, std::string_view log) {
  fail("kernels/{}: {} on {} cannot build it. Try --backend {}, or a newer driver. The compiler says:\n{}", spec.file,
       title(api), device.name, name(other(api)), log);
}

bool contains_any_case(std::string_view text, std::string_view part) {
  return lowercase(text).find(lowercase(part)) != std::string::npos;
}

bool names_device(std::string_view wanted, size_t index, std::string_view name) {
  // Longer numbers, such as 4090, are parts of names.
  const bool is_index = wanted.size() <= 2 && wanted.find_first_not_of("0123456789") == std::string_view::npos;
  return is_index ? wanted == std::to_string(index) : contains_any_case(name, wanted);
}

}  // namespace splinecast::gpu
