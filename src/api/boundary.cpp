#include "api/boundary.h"

#include <atomic>
#include <cstdio>

#include "base/text.h"
#include "platform/per_thread.h"
#include "platform/system.h"

namespace splinecast::api {
namespace {

// Of fixed size, so that a failure to allocate can be reported too.
thread_local char last_error[4096];
const PerThread<std::string> last_warnings;

splinecast_status noted(splinecast_status status, const char* message) {
  std::snprintf(last_error, sizeof last_error, "%s", message);
  return status;
}

splinecast_status status_of(Error::Kind kind) {
  switch (kind) {
    case Error::Kind::usage:
      return SPLINECAST_BAD_ARGUMENT;
    case Error::Kind::cancelled:
      return SPLINECAST_CANCELLED;
    case Error::Kind::out_of_memory:
      return SPLINECAST_OUT_OF_MEMORY;
    case Error::Kind::device_lost:
      return SPLINECAST_DEVICE_LOST;
    default:
      return SPLINECAST_FAILED;
  }
}

}  // namespace

splinecast_status note_failure() noexcept {
  try {
    throw;
  } catch (const Error& error) {
    return noted(status_of(error.kind()), error.what());
  } catch (const std::bad_alloc&) {
    return noted(SPLINECAST_OUT_OF_MEMORY, "out of memory");
  } catch (const std::exception& error) {
    return noted(SPLINECAST_FAILED, error.what());
  } catch (...) {
    return noted(SPLINECAST_FAILED, "a callback or a driver threw an exception");
  }
}

void claim_devices_for_this_process() {
  static std::atomic<int> owner = 0;
  int earlier = 0;
  if (owner.compare_exchange_strong(earlier, process_id()) || earlier == process_id()) return;
  fail(
      "this process was forked from one that had used OpenGL or OpenCL, and their drivers do not work after a fork; "
      "start it with `spawn`, as in multiprocessing.get_context(\"spawn\").Pool()");
}

void set_warnings(std::string lines) { *last_warnings = std::move(lines); }

std::string warnings_of(const GridInfo& volume) {
  std::string lines;
  for (const std::string& warning : volume.warnings)
    lines += printable(fmt::format("{}: {}", volume.name, warning)) + '\n';
  return lines;
}

}  // namespace splinecast::api

const char* splinecast_version() { return SPLINECAST_VERSION; }
const char* splinecast_last_error() { return splinecast::api::last_error; }
const char* splinecast_last_warnings() { return (*splinecast::api::last_warnings).c_str(); }
