#pragma once

#include "gpu/backend.h"

namespace splinecast::gpu {

// The name of a linked program in the current context, from the cache on disk or else from source.
unsigned build_gl_program(const KernelSpec& spec, const DeviceInfo& device);

}  // namespace splinecast::gpu
