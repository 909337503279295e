#include "platform/system.h"

#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <memory>

namespace splinecast {
namespace {

std::filesystem::path xdg_directory(const char* variable, const char* under_home) {
  const char* named = std::getenv(variable);
  if (named && named[0] == '/') return std::filesystem::path(named) / "splinecast";
  const char* home = std::getenv("HOME");
  return std::filesystem::path(home ? home : "") / under_home / "splinecast";
}

size_t page_bytes() { return static_cast<size_t>(sysconf(_SC_PAGESIZE)); }

}  // namespace

std::filesystem::path cache_directory() { return xdg_directory("XDG_CACHE_HOME", ".cache"); }
std::filesystem::path state_directory() { return xdg_directory("XDG_STATE_HOME", ".local/state"); }

int usable_cores() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

size_t physical_memory_bytes() { return static_cast<size_t>(sysconf(_SC_PHYS_PAGES)) * page_bytes(); }

void prefer_huge_pages(void* block, size_t bytes) {
  constexpr size_t huge_page = size_t{2} << 20;
  if (std::align(page_bytes(), huge_page, block, bytes)) madvise(block, bytes, MADV_HUGEPAGE);
}

}  // namespace splinecast
