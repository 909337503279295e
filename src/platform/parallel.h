#pragma once

#include <cstddef>
#include <functional>

#include "base/progress.h"

namespace splinecast {

// Calls `work(begin, end)` on ranges of at most `grain` items that together cover [0, count), on up to `threads`
// threads (0: one per core that the process may use, or just one within work that is already shared). The first
// exception is thrown again here.
void parallel_for(size_t count, size_t grain, const std::function<void(size_t, size_t)>& work, int threads = 0);

// The same for parts that are long enough to report their own progress. That is heard only on the caller's thread, but
// a failure or a cancellation stops the parts on all.
void parallel_parts(size_t count, const Progress& progress, const std::function<void(size_t, const Progress&)>& work,
                    int threads = 0);

// For a thread that is one of many workers already: its loops start no others.
void keep_to_this_thread();

}  // namespace splinecast
