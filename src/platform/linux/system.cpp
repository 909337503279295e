#include "platform/system.h"

#include <malloc.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <memory>

namespace splinecast {
namespace {

std::filesystem::path xdg_directory(const char* variable, const char* under_home) {
  const std::filesystem::path named = environment_variable(variable);
  return (named.is_absolute() ? named : home_directory() / under_home) / "splinecast";
}

size_t page_bytes() { return static_cast<size_t>(sysconf(_SC_PAGESIZE)); }

}  // namespace

std::string environment_variable(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

void suggest_environment_variable(const char* name, const char* value) { setenv(name, value, 0); }

int process_id() { return getpid(); }

std::filesystem::path home_directory() { return environment_variable("HOME"); }
std::filesystem::path cache_directory() { return xdg_directory("XDG_CACHE_HOME", ".cache"); }
std::filesystem::path state_directory() { return xdg_directory("XDG_STATE_HOME", ".local/state"); }

int usable_cores() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

size_t physical_memory_bytes() { return static_cast<size_t>(sysconf(_SC_PHYS_PAGES)) * page_bytes(); }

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

void release_freed_memory() { malloc_trim(0); }

void prefer_huge_pages(void* block, size_t bytes) {
  constexpr size_t huge_page = size_t{2} << 20;
  if (std::align(page_bytes(), huge_page, block, bytes)) madvise(block, bytes, MADV_HUGEPAGE);
}

}  // namespace splinecast
