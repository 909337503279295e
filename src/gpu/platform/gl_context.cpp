#include "gpu/platform/gl_context.h"

#include <CL/cl_gl.h>
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <dlfcn.h>
#include <glad/gl.h>

#include <algorithm>
#include <cstring>

#include "base/error.h"

namespace splinecast::gpu {
namespace {

std::vector<EGLDeviceEXT> egl_devices() {
  const auto query = reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"));
  const auto text = reinterpret_cast<PFNEGLQUERYDEVICESTRINGEXTPROC>(eglGetProcAddress("eglQueryDeviceStringEXT"));
  EGLint count = 0;
  if (!query || !text || !query(0, nullptr, &count) || count == 0) return {};
  std::vector<EGLDeviceEXT> devices(count);
  query(count, devices.data(), &count);
  std::ranges::stable_partition(devices, [&](EGLDeviceEXT device) {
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

void* call_glx(void* library, const char* function) {
  return reinterpret_cast<void* (*)()>(dlsym(library, function))();
}

}  // namespace

size_t GlContext::headless_device_count() { return egl_devices().size(); }

std::unique_ptr<GlContext> GlContext::headless(size_t device) {
  auto made = std::make_unique<GlContext>();
  // The display is never terminated: every user of this device in the process has the same one.
  made->display_ = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, egl_devices().at(device), nullptr);
  if (!eglInitialize(made->display_, nullptr, nullptr) || !eglBindAPI(EGL_OPENGL_API)) {
    fail("EGL cannot start its device {} (error {:#x}). Check that you may open /dev/dri, and the graphics driver.",
         device, eglGetError());
  }
  made->context_ = create_egl_context(made->display_, EGL_LOSE_CONTEXT_ON_RESET);
  if (!made->context_) made->context_ = create_egl_context(made->display_, EGL_NO_RESET_NOTIFICATION);
  if (!made->context_) fail("OpenGL here is older than 4.3. Update the graphics driver, or use --backend cl.");
  made->owned_ = true;
  if (!made->enter()) fail("This thread has another kind of OpenGL context. Use another thread, or OpenCL.");
  return made;
}

std::unique_ptr<GlContext> GlContext::current() {
  auto found = std::make_unique<GlContext>();
  // Whoever made a GLX context has loaded the library.
  found->glx_ = dlopen("libGLX.so.0", RTLD_LAZY | RTLD_NOLOAD);
  if (found->glx_) {
    found->context_ = call_glx(found->glx_, "glXGetCurrentContext");
    found->display_ = call_glx(found->glx_, "glXGetCurrentDisplay");
    if (found->context_) return found;
    dlclose(std::exchange(found->glx_, nullptr));
  }
  found->context_ = eglGetCurrentContext();
  found->display_ = eglGetCurrentDisplay();
  if (!found->context_) fail("This thread has no OpenGL context.");
  return found;
}

GlContext::~GlContext() {
  leave();
  if (owned_) eglDestroyContext(display_, context_);
  if (glx_) dlclose(glx_);
}

bool GlContext::enter() const {
  if (!owned_ || eglGetCurrentContext() == context_) return true;
  return eglBindAPI(EGL_OPENGL_API) && eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_);
}

void GlContext::leave() const {
  if (owned_ && eglGetCurrentContext() == context_)
    eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
}

int GlContext::load_functions() const {
  const int version =
      gladLoadGL(glx_ ? reinterpret_cast<GLADloadfunc>(dlsym(glx_, "glXGetProcAddressARB")) : eglGetProcAddress);
  return 10 * GLAD_VERSION_MAJOR(version) + GLAD_VERSION_MINOR(version);
}

std::vector<intptr_t> GlContext::opencl_properties() const {
  return {CL_GL_CONTEXT_KHR, reinterpret_cast<intptr_t>(context_), glx_ ? CL_GLX_DISPLAY_KHR : CL_EGL_DISPLAY_KHR,
          reinterpret_cast<intptr_t>(display_)};
}

}  // namespace splinecast::gpu
