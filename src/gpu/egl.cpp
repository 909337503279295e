#include <CL/cl_gl.h>
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <glad/gl.h>

#include <algorithm>
#include <cstring>

#include "base/error.h"
#include "gpu/gl_context.h"

namespace splinecast::gpu {
namespace {

class EglContext final : public GlContext {
 public:
  EglContext(EGLDisplay display, EGLContext context, bool owned)
      : display_(display), context_(context), owned_(owned) {}

  // The display is never terminated: every user of its device in the process has the same one.
  ~EglContext() override {
    leave();
    if (owned_) eglDestroyContext(display_, context_);
  }

  bool enter() const override {
    if (!owned_ || eglGetCurrentContext() == context_) return true;
    return eglBindAPI(EGL_OPENGL_API) && eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_);
  }

  void leave() const override {
    if (owned_ && eglGetCurrentContext() == context_)
      eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  }

  int load_functions() const override { return gladLoadGL(eglGetProcAddress); }

  std::vector<intptr_t> opencl_properties() const override {
    return {CL_GL_CONTEXT_KHR, reinterpret_cast<intptr_t>(context_), CL_EGL_DISPLAY_KHR,
            reinterpret_cast<intptr_t>(display_)};
  }

 private:
  EGLDisplay display_;
  EGLContext context_;
  bool owned_;
};

std::vector<EGLDeviceEXT> egl_devices() {
  const auto query = reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"));
  const auto text = reinterpret_cast<PFNEGLQUERYDEVICESTRINGEXTPROC>(eglGetProcAddress("eglQueryDeviceStringEXT"));
  EGLint count = 0;
  if (!query || !text || !query(0, nullptr, &count) || count == 0) return {};
  std::vector<EGLDeviceEXT> devices(count);
  query(count, devices.data(), &count);
  std::stable_partition(devices.begin(), devices.end(), [&](EGLDeviceEXT device) {
    const char* extensions = text(device, EGL_EXTENSIONS);
    return !extensions || !std::strstr(extensions, "EGL_MESA_device_software");
  });
  return devices;
}

EGLContext create_egl_context(EGLDisplay display, EGLint on_reset) {
  const EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION,
                               4,
                               EGL_CONTEXT_MINOR_VERSION,
                               3,
                               EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY,
                               on_reset,
                               EGL_NONE};
  return eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes);
}

}  // namespace

size_t egl_device_count() { return egl_devices().size(); }

std::unique_ptr<GlContext> make_egl_context(size_t device) {
  EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, egl_devices().at(device), nullptr);
  if (!eglInitialize(display, nullptr, nullptr) || !eglBindAPI(EGL_OPENGL_API)) {
    fail("EGL cannot start its device {} (error {:#x}). Check that you may open /dev/dri, and the graphics driver.",
         device, eglGetError());
  }
  EGLContext context = create_egl_context(display, EGL_LOSE_CONTEXT_ON_RESET);
  if (!context) context = create_egl_context(display, EGL_NO_RESET_NOTIFICATION);
  if (!context) fail("OpenGL here is older than 4.3. Update the graphics driver, or use --backend cl.");
  auto made = std::make_unique<EglContext>(display, context, true);
  if (!made->enter()) fail("This thread has a GLX context, so EGL cannot be used. Use another thread, or OpenCL.");
  return made;
}

std::unique_ptr<GlContext> current_gl_context() {
  if (auto glx = current_glx_context()) return glx;
  if (!eglGetCurrentContext()) fail("This thread has no OpenGL context.");
  return std::make_unique<EglContext>(eglGetCurrentDisplay(), eglGetCurrentContext(), false);
}

}  // namespace splinecast::gpu
