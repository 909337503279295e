#include "platform/parallel.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <thread>
#include <vector>

#include "platform/system.h"

namespace splinecast {

void parallel_for(size_t count, size_t grain, const std::function<void(size_t, size_t)>& work, int threads) {
  grain = std::max<size_t>(grain, 1);
  const size_t workers = std::min<size_t>(threads > 0 ? threads : usable_cores(), (count + grain - 1) / grain);
  std::atomic<size_t> next = 0;
  std::atomic<bool> failed = false;
  std::exception_ptr failure;
  const auto drain = [&] {
    try {
      for (size_t begin = 0; !failed && (begin = next.fetch_add(grain)) < count;) {
        work(begin, std::min(begin + grain, count));
      }
    } catch (...) {
      if (!failed.exchange(true)) failure = std::current_exception();
    }
  };
  {
    std::vector<std::jthread> pool;
    for (size_t i = 1; i < workers; ++i) pool.emplace_back(drain);
    drain();
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace splinecast
