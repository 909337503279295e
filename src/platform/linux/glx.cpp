// X11 and GLX are loaded at run time, so that a machine with no display needs neither.
#include "platform/linux/glx.h"

#include <CL/cl_gl.h>
#include <dlfcn.h>

#include "base/error.h"

namespace splinecast::gpu {
namespace {

// From GLX 1.3, whose header brings all of Xlib's macros.
using XId = unsigned long;
constexpr int glx_drawable_type = 0x8010;
constexpr int glx_pbuffer_bit = 0x4;
constexpr int glx_rgba_type = 0x8014;
constexpr int glx_pbuffer_height = 0x8040;
constexpr int glx_pbuffer_width = 0x8041;

// Arguments must have the exact types of the function's parameters.
template <typename Returned, typename... Arguments>
Returned call_in(void* library, const char* function, Arguments... arguments) {
  return reinterpret_cast<Returned (*)(Arguments...)>(dlsym(library, function))(arguments...);
}

struct GlxContext final : GlContext {
  void* glx = nullptr;
  void* x11 = nullptr;  // null where another owner made the context
  void* display = nullptr;
  void* context = nullptr;
  XId surface = 0;

  ~GlxContext() override {
    if (!x11 || !display) return;
    leave();
    if (surface) call_in<void>(glx, "glXDestroyPbuffer", display, surface);
    if (context) call_in<void>(glx, "glXDestroyContext", display, context);
    call_in<int>(x11, "XCloseDisplay", display);
  }

  bool is_current() const { return context && call_in<void*>(glx, "glXGetCurrentContext") == context; }

  bool enter() const override {
    return !x11 || is_current() || call_in<int>(glx, "glXMakeContextCurrent", display, surface, surface, context);
  }

  void leave() const override {
    if (x11 && is_current()) call_in<int>(glx, "glXMakeContextCurrent", display, XId{0}, XId{0}, nullptr);
  }

  Function find_function(const char* name) const override {
    return call_in<Function>(glx, "glXGetProcAddressARB", name);
  }

  std::vector<intptr_t> opencl_properties() const override {
    return {CL_GL_CONTEXT_KHR, reinterpret_cast<intptr_t>(context), CL_GLX_DISPLAY_KHR,
            reinterpret_cast<intptr_t>(display)};
  }
};

}  // namespace

std::unique_ptr<GlContext> make_display_gl_context() {
  auto made = std::make_unique<GlxContext>();
  made->x11 = dlopen("libX11.so.6", RTLD_LAZY);
  made->glx = dlopen("libGLX.so.0", RTLD_LAZY);
  if (made->x11 && made->glx) made->display = call_in<void*>(made->x11, "XOpenDisplay", nullptr);
  if (!made->display) fail("there is no X display");

  const int screen = call_in<int>(made->x11, "XDefaultScreen", made->display);
  const int wanted[] = {glx_drawable_type, glx_pbuffer_bit, 0};
  int count = 0;
  void** configs = call_in<void**>(made->glx, "glXChooseFBConfig", made->display, screen, wanted, &count);
  if (!configs) fail("the X display offers no OpenGL");
  const int size[] = {glx_pbuffer_width, 1, glx_pbuffer_height, 1, 0};
  made->surface = call_in<XId>(made->glx, "glXCreatePbuffer", made->display, configs[0], size);
  made->context =
      call_in<void*>(made->glx, "glXCreateNewContext", made->display, configs[0], glx_rgba_type, nullptr, 1);
  call_in<int>(made->x11, "XFree", configs);
  if (!made->context || !made->enter()) fail("the X display gives no OpenGL context");
  return made;
}

std::unique_ptr<GlContext> current_glx_context() {
  auto found = std::make_unique<GlxContext>();
  // Whoever made a GLX context has loaded the library.
  found->glx = dlopen("libGLX.so.0", RTLD_LAZY | RTLD_NOLOAD);
  if (!found->glx) return nullptr;
  found->context = call_in<void*>(found->glx, "glXGetCurrentContext");
  found->display = call_in<void*>(found->glx, "glXGetCurrentDisplay");
  return found->context ? std::move(found) : nullptr;
}

}  // namespace splinecast::gpu
