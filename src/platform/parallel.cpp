#include "platform/parallel.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <thread>
#include <utility>
#include <vector>

#include "base/error.h"
#include "platform/system.h"

namespace splinecast {
namespace {

thread_local bool is_worker = false;

}  // namespace

void keep_to_this_thread() { is_worker = true; }

void parallel_for(size_t count, size_t grain, const std::function<void(size_t, size_t)>& work, int threads) {
  grain = std::max<size_t>(grain, 1);
  if (threads == 0) threads = is_worker ? 1 : usable_cores();
  const size_t workers = std::min<size_t>(threads, (count + grain - 1) / grain);
  std::atomic<size_t> next = 0;
  std::atomic<bool> failed = false;
  std::exception_ptr failure;
  const auto drain = [&] {
    const bool was_worker = std::exchange(is_worker, is_worker || workers > 1 || threads == 1);
    try {
      for (size_t begin = 0; !failed && (begin = next.fetch_add(grain)) < count;) {
        work(begin, std::min(begin + grain, count));
      }
    } catch (...) {
      if (!failed.exchange(true)) failure = std::current_exception();
    }
    is_worker = was_worker;
  };
  {
    std::vector<std::jthread> pool;
    for (size_t i = 1; i < workers; ++i) pool.emplace_back(drain);
    drain();
  }
  if (failure) std::rethrow_exception(failure);
}

void parallel_parts(size_t count, const Progress& progress, const std::function<void(size_t, const Progress&)>& work,
                    int threads) {
  const auto caller = std::this_thread::get_id();
  std::atomic<bool> failed = false;
  std::exception_ptr failure;
  const auto run = [&](size_t part, size_t /*end*/) {
    const Progress own([&](double share) {
      if (failed) throw Error("cancelled", Error::Kind::cancelled);
      if (std::this_thread::get_id() == caller)
        progress((static_cast<double>(part) + share) / static_cast<double>(count));
    });
    try {
      own(0);
      work(part, own);
    } catch (...) {
      if (!failed.exchange(true)) failure = std::current_exception();
      throw;
    }
  };
  try {
    parallel_for(count, 1, run, threads);
  } catch (...) {
    // The cause, and not the stop of another part.
    if (failure) std::rethrow_exception(failure);
    throw;
  }
}

}  // namespace splinecast
