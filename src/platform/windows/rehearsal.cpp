#include "platform/rehearsal.h"

namespace splinecast {

// Windows cannot copy a process.
bool survives_rehearsal(const std::function<void()>& /*work*/, int /*cpu_seconds*/, const Progress& /*progress*/) {
  return true;
}

}  // namespace splinecast
