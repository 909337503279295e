// All that depends on the window system: EGL and GLX.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

namespace splinecast::gpu {

class GlContext {
 public:
  // The devices that EGL can use with no display. GPUs come first.
  static size_t headless_device_count();
  // OpenGL 4.3 or later on one of those.
  static std::unique_ptr<GlContext> headless(size_t device);
  // The calling thread's, which is left to its owner.
  static std::unique_ptr<GlContext> current();

  GlContext() = default;
  GlContext(const GlContext&) = delete;
  GlContext& operator=(const GlContext&) = delete;
  ~GlContext();

  // Makes a headless context current on this thread, if it is not. False where it cannot be.
  bool enter() const;
  void leave() const;

  // Fills glad's table. Returns the version as 10 * major + minor.
  int load_functions() const;
  // What clCreateContext needs to share with this context, as keys and values.
  std::vector<intptr_t> opencl_properties() const;

 private:
  void* display_ = nullptr;
  void* context_ = nullptr;
  void* glx_ = nullptr;  // the library, where the context is GLX's
  bool owned_ = false;
};

}  // namespace splinecast::gpu
