#pragma once

#include "gpu/driver.h"

namespace splinecast::gpu {

// The name of a linked program in the current context, from the cache on disk or else from source.
unsigned build_gl_program(const KernelSpec& spec, const Driver& driver, bool pointers);

}  // namespace splinecast::gpu
