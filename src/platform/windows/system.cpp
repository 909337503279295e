#include "platform/system.h"

#include <malloc.h>

#include "platform/windows/win32.h"

namespace splinecast {
namespace {

// The same variables as on Linux name other places.
std::filesystem::path local_directory(const char* variable, const char* part) {
  const std::filesystem::path named = environment_variable(variable);
  if (!named.empty()) return named / "splinecast";
  return std::filesystem::path(environment_variable("LOCALAPPDATA")) / "Splinecast" / part;
}

}  // namespace

std::string environment_variable(const char* name) {
  std::wstring value(32768, 0);
  value.resize(GetEnvironmentVariableW(wide(name).c_str(), value.data(), value.size()));
  return narrow(value);
}

void suggest_environment_variable(const char* name, const char* value) {
  if (environment_variable(name).empty()) _putenv_s(name, value);
}

int process_id() { return static_cast<int>(GetCurrentProcessId()); }

std::filesystem::path home_directory() { return environment_variable("USERPROFILE"); }
std::filesystem::path cache_directory() { return local_directory("XDG_CACHE_HOME", "cache"); }
std::filesystem::path state_directory() { return local_directory("XDG_STATE_HOME", "state"); }

int usable_cores() { return static_cast<int>(GetActiveProcessorCount(ALL_PROCESSOR_GROUPS)); }

size_t physical_memory_bytes() {
  MEMORYSTATUSEX memory{.dwLength = sizeof memory};
  GlobalMemoryStatusEx(&memory);
  return memory.ullTotalPhys;
}

size_t usable_memory_bytes() { return physical_memory_bytes(); }

void release_freed_memory() { _heapmin(); }

// Windows gives large pages only to privileged users.
void prefer_huge_pages(void* /*block*/, size_t /*bytes*/) {}

}  // namespace splinecast
