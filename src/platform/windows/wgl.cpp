#include <CL/cl_gl.h>

#include <future>
#include <thread>

#include "base/error.h"
#include "platform/gl_context.h"
#include "platform/windows/win32.h"

namespace splinecast::gpu {
namespace {

struct WglContext final : GlContext {
  HWND window = nullptr;  // never shown; null where another owner made the context
  HDC surface = nullptr;
  HGLRC context = nullptr;
  // A window ends with the thread that made it, and a context may outlive its maker. So it has a thread of its own.
  // That is joined: the program's exit would stop it anywhere, even with a lock of the driver's held.
  std::jthread window_thread;

  ~WglContext() override {
    if (!window) return;
    leave();
    if (context) wglDeleteContext(context);
    PostMessageW(window, WM_CLOSE, 0, 0);
  }

  void make_hidden_window() {
    std::promise<void> made;
    const std::future<void> ready = made.get_future();
    window_thread = std::jthread([this, made = std::move(made)]() mutable {
      window = CreateWindowW(L"STATIC", L"", WS_POPUP, 0, 0, 1, 1, nullptr, nullptr, nullptr, nullptr);
      if (window) surface = GetDC(window);
      made.set_value();
      for (MSG message; IsWindow(window) && GetMessageW(&message, nullptr, 0, 0) > 0;) DispatchMessageW(&message);
    });
    ready.wait();
  }

  bool enter() const override {
    return !window || wglGetCurrentContext() == context || wglMakeCurrent(surface, context);
  }

  void leave() const override {
    if (window && context && wglGetCurrentContext() == context) wglMakeCurrent(nullptr, nullptr);
  }

  // The driver gives only what came after OpenGL 1.1.
  Function find_function(const char* name) const override {
    const PROC own = GetProcAddress(GetModuleHandleW(L"opengl32.dll"), name);
    return reinterpret_cast<Function>(own ? own : wglGetProcAddress(name));
  }

  std::vector<intptr_t> opencl_properties() const override {
    return {CL_GL_CONTEXT_KHR, reinterpret_cast<intptr_t>(context), CL_WGL_HDC_KHR,
            reinterpret_cast<intptr_t>(surface)};
  }
};

}  // namespace

// Windows itself chooses the GPU.
size_t headless_gl_device_count() { return 1; }
std::unique_ptr<GlContext> make_headless_gl_context(size_t /*device*/) { return make_display_gl_context(); }

std::unique_ptr<GlContext> make_display_gl_context() {
  auto made = std::make_unique<WglContext>();
  made->make_hidden_window();
  const PIXELFORMATDESCRIPTOR format{
      .nSize = sizeof format, .nVersion = 1, .dwFlags = PFD_DRAW_TO_WINDOW | PFD_SUPPORT_OPENGL, .cColorBits = 24};
  if (made->surface && SetPixelFormat(made->surface, ChoosePixelFormat(made->surface, &format), &format))
    made->context = wglCreateContext(made->surface);
  if (!made->context || !made->enter()) fail("No OpenGL driver was found. Install the driver from your GPU's maker.");
  return made;
}

std::unique_ptr<GlContext> current_gl_context() {
  auto found = std::make_unique<WglContext>();
  found->context = wglGetCurrentContext();
  found->surface = wglGetCurrentDC();
  if (!found->context) fail("This thread has no OpenGL context.");
  return found;
}

}  // namespace splinecast::gpu
