// EGL is loaded at run time, so that a machine with no driver can still sample on the CPU.
#include <CL/cl_gl.h>
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <dlfcn.h>

#include <algorithm>
#include <cstring>

#include "base/error.h"
#include "platform/linux/glx.h"

// Calls the EGL function `name`, which is looked up once.
#define SPLINECAST_EGL(name)                                                           \
  [] {                                                                                 \
    static const auto found = reinterpret_cast<decltype(&(name))>(find_in_egl(#name)); \
    return found;                                                                      \
  }()

namespace splinecast::gpu {
namespace {

// Null where EGL is not installed. A library that was preloaded, such as a tracer, comes before it.
GlContext::Function find_in_egl(const char* name) {
  static const auto find = reinterpret_cast<decltype(&eglGetProcAddress)>(
      dlopen("libEGL.so.1", RTLD_LAZY | RTLD_GLOBAL) ? dlsym(RTLD_DEFAULT, "eglGetProcAddress") : nullptr);
  return find ? find(name) : nullptr;
}

class EglContext final : public GlContext {
 public:
  EglContext(EGLDisplay display, EGLContext context, bool owned)
      : display_(display), context_(context), owned_(owned) {}

  // The display is never terminated: every user of its device in the process has the same one.
  ~EglContext() override {
    leave();
    if (owned_) SPLINECAST_EGL(eglDestroyContext)(display_, context_);
  }

  bool enter() const override {
    if (!owned_ || SPLINECAST_EGL(eglGetCurrentContext)() == context_) return true;
    return SPLINECAST_EGL(eglBindAPI)(EGL_OPENGL_API) &&
           SPLINECAST_EGL(eglMakeCurrent)(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_);
  }

  void leave() const override {
    if (owned_ && SPLINECAST_EGL(eglGetCurrentContext)() == context_)
      SPLINECAST_EGL(eglMakeCurrent)(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  }

  Function find_function(const char* name) const override { return find_in_egl(name); }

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
  const auto query = reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(find_in_egl("eglQueryDevicesEXT"));
  const auto text = reinterpret_cast<PFNEGLQUERYDEVICESTRINGEXTPROC>(find_in_egl("eglQueryDeviceStringEXT"));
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
  return SPLINECAST_EGL(eglCreateContext)(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes);
}

}  // namespace

size_t headless_gl_device_count() {
  if (const size_t count = egl_devices().size()) return count;
  fail(
      "No OpenGL driver was found through EGL. Install libegl1 with your GPU's driver, or with libgl1-mesa-dri for the "
      "CPU.");
}

std::unique_ptr<GlContext> make_headless_gl_context(size_t device) {
  EGLDisplay display =
      SPLINECAST_EGL(eglGetPlatformDisplay)(EGL_PLATFORM_DEVICE_EXT, egl_devices().at(device), nullptr);
  if (!SPLINECAST_EGL(eglInitialize)(display, nullptr, nullptr) || !SPLINECAST_EGL(eglBindAPI)(EGL_OPENGL_API)) {
    fail("EGL cannot start its device {} (error {:#x}). Check that you may open /dev/dri, and the graphics driver.",
         device, SPLINECAST_EGL(eglGetError)());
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
  if (!find_in_egl("eglGetCurrentContext") || !SPLINECAST_EGL(eglGetCurrentContext)())
    fail("This thread has no OpenGL context.");
  return std::make_unique<EglContext>(SPLINECAST_EGL(eglGetCurrentDisplay)(), SPLINECAST_EGL(eglGetCurrentContext)(),
                                      false);
}

}  // namespace splinecast::gpu

#undef SPLINECAST_EGL
