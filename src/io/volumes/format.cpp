#include "io/volumes/format.h"

#include <thread>

#include "platform/parallel.h"

namespace splinecast::io {

Progress part_of(const Progress& whole, size_t index, size_t count) {
  const double share = 1 / static_cast<double>(count);
  return whole.part(static_cast<double>(index) * share, static_cast<double>(index + 1) * share);
}

void parallel_steps(size_t count, const Progress& progress, const std::function<void(size_t)>& work) {
  const auto caller = std::this_thread::get_id();
  parallel_for(count, 1, [&](size_t index, size_t /*end*/) {
    if (std::this_thread::get_id() == caller) progress(static_cast<double>(index) / static_cast<double>(count));
    work(index);
  });
}

}  // namespace splinecast::io
