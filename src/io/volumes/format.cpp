#include "io/volumes/format.h"

#include <atomic>
#include <thread>

#include "platform/parallel.h"
#include "platform/system.h"

namespace splinecast::io {

Progress part_of(const Progress& whole, size_t index, size_t count) {
  const double share = 1 / static_cast<double>(count);
  return whole.part(static_cast<double>(index) * share, static_cast<double>(index + 1) * share);
}

void parallel_steps(size_t count, const Progress& progress, const std::function<void(size_t)>& work) {
  // Callers that come at once share the cores, or each would start a thread, with its buffers, on every one.
  static std::atomic<int> callers = 0;
  const int threads = std::max(usable_cores() / ++callers, 1);
  const std::shared_ptr<void> leave(nullptr, [](void* /*none*/) { --callers; });
  const auto caller = std::this_thread::get_id();
  const auto step = [&](size_t index, size_t /*end*/) {
    if (std::this_thread::get_id() == caller) progress(static_cast<double>(index) / static_cast<double>(count));
    work(index);
  };
  parallel_for(count, 1, step, threads);
}

}  // namespace splinecast::io
