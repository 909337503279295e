#pragma once

#include <cstddef>

namespace splinecast {

// The most host memory for voxels, in the whole process: what was last set, or else half of what the machine and the
// process's control group allow.
size_t host_memory_bytes();
// 0 for the default.
void set_host_memory(size_t bytes);

}  // namespace splinecast
