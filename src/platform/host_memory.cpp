#include "platform/host_memory.h"

#include <malloc.h>
#include <sys/resource.h>

#include <algorithm>
#include <atomic>
#include <fstream>
#include <string>

#include "platform/system.h"

namespace splinecast {
namespace {

std::atomic<size_t> named_host_memory = 0;

size_t usable_memory_bytes() {
  size_t least = physical_memory_bytes();
  if (rlimit data{}; getrlimit(RLIMIT_DATA, &data) == 0) least = std::min<size_t>(least, data.rlim_cur);
  std::ifstream groups("/proc/self/cgroup");
  for (std::string number, controllers, path;
       std::getline(groups, number, ':') && std::getline(groups, controllers, ':') && std::getline(groups, path);) {
    // Version 2 names no controllers. The limits of all the groups above hold too.
    if (!controllers.empty() && controllers != "memory") continue;
    const std::filesystem::path root = std::filesystem::path("/sys/fs/cgroup") / controllers;
    for (auto group = std::filesystem::path(path).relative_path();; group = group.parent_path()) {
      size_t limit = 0;
      if (std::ifstream(root / group / (controllers.empty() ? "memory.max" : "memory.limit_in_bytes")) >> limit)
        least = std::min(least, limit);
      if (group.empty()) break;
    }
  }
  return least;
}

}  // namespace

size_t host_memory_bytes() {
  static const size_t usual = usable_memory_bytes() / 2;
  const size_t named = named_host_memory;
  return named > 0 ? named : usual;
}

void set_host_memory(size_t bytes) { named_host_memory = bytes; }

void release_freed_memory() { malloc_trim(0); }

}  // namespace splinecast
