#include "platform/host_memory.h"

#include <atomic>

#include "platform/system.h"

namespace splinecast {
namespace {

std::atomic<size_t> named_host_memory = 0;

}  // namespace

size_t host_memory_bytes() {
  static const size_t usual = usable_memory_bytes() / 2;
  const size_t named = named_host_memory;
  return named > 0 ? named : usual;
}

void set_host_memory(size_t bytes) { named_host_memory = bytes; }

}  // namespace splinecast
