#pragma once

#include <functional>

#include "base/progress.h"

namespace splinecast {

// Tries `work` in a silent copy of this process. False if that crashes, or computes for more than `cpu_seconds`. An
// exception is no crash. `progress` is called while it waits, so that it can cancel. On Windows it tries nothing.
bool survives_rehearsal(const std::function<void()>& work, int cpu_seconds, const Progress& progress);

}  // namespace splinecast
