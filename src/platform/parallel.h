#pragma once

#include <cstddef>
#include <functional>

namespace splinecast {

// Calls `work(begin, end)` on ranges of at most `grain` items that together cover [0, count), on up to `threads`
// threads (0: one per core that the process may use). The first exception is thrown again here.
void parallel_for(size_t count, size_t grain, const std::function<void(size_t, size_t)>& work, int threads = 0);

}  // namespace splinecast
