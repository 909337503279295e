#pragma once

#include "platform/gl_context.h"

namespace splinecast::gpu {

// Null where the thread's context is not GLX's.
std::unique_ptr<GlContext> current_glx_context();

}  // namespace splinecast::gpu
