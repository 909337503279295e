// OpenGL's contexts: through EGL and GLX on Linux, and through WGL on Windows.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

namespace splinecast::gpu {

class GlContext {
 public:
  GlContext() = default;
  GlContext(const GlContext&) = delete;
  GlContext& operator=(const GlContext&) = delete;
  virtual ~GlContext() = default;

  // Makes the context current on this thread, if it is not. False where it cannot be.
  virtual bool enter() const = 0;
  // A context that another owner made stays current.
  virtual void leave() const = 0;

  // Null where the driver has none of that name.
  using Function = void (*)();
  virtual Function find_function(const char* name) const = 0;
  // What clCreateContext needs to share with this context, as keys and values.
  virtual std::vector<intptr_t> opencl_properties() const = 0;
};

// The devices that can draw with no window. GPUs come first. Fails with a next step where there is none.
size_t headless_gl_device_count();
std::unique_ptr<GlContext> make_headless_gl_context(size_t device);
// Hidden, and of the kind that a window gets.
std::unique_ptr<GlContext> make_display_gl_context();
// The calling thread's, which is left to its owner. Fails where there is none.
std::unique_ptr<GlContext> current_gl_context();

}  // namespace splinecast::gpu
