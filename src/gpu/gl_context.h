// All that depends on the window system: EGL and GLX.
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

  // Fills glad's table, and returns glad's code for the version.
  virtual int load_functions() const = 0;
  // What clCreateContext needs to share with this context, as keys and values.
  virtual std::vector<intptr_t> opencl_properties() const = 0;
};

// The devices that EGL can use with no display. GPUs come first.
size_t egl_device_count();
std::unique_ptr<GlContext> make_egl_context(size_t device);
// On the X display, with no window.
std::unique_ptr<GlContext> make_glx_context();

// The calling thread's, which is left to its owner. Fails where there is none.
std::unique_ptr<GlContext> current_gl_context();
// Null where the thread's context is not GLX's.
std::unique_ptr<GlContext> current_glx_context();

}  // namespace splinecast::gpu
