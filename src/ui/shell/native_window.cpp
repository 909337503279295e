#include "ui/shell/native_window.h"

#include <GLFW/glfw3.h>

#include <cctype>
#include <glm/common.hpp>
#include <thread>
#include <utility>

#include "base/error.h"
#include "platform/system.h"

namespace splinecast::ui {
namespace {

std::string glfw_error() {
  const char* description = nullptr;
  glfwGetError(&description);
  return description ? description : "no reason given";
}

// There, and through XWayland, a window is not told that it is hidden, and a swap that waits for the display waits
// until it is shown again. The compositor prevents tearing anyway, so swaps wait for the clock instead.
bool under_wayland() { return !environment_variable("WAYLAND_DISPLAY").empty(); }

NativeWindow& owner_of(GLFWwindow* window) { return *static_cast<NativeWindow*>(glfwGetWindowUserPointer(window)); }

// GLFW's codes for letters are their capitals.
int meaning_of_key(int key) {
  if (key == GLFW_KEY_KP_ENTER) return GLFW_KEY_ENTER;
  const char* printed = key < GLFW_KEY_ESCAPE ? glfwGetKeyName(key, 0) : nullptr;
  return printed && printed[0] >= 'a' && printed[0] <= 'z' ? std::toupper(printed[0]) : key;
}

}  // namespace

NativeWindow::Library::Library() {
#ifdef GLFW_PLATFORM
  // Otherwise it tries Wayland first, which prints an error.
  if (!under_wayland() && glfwPlatformSupported(GLFW_PLATFORM_X11)) glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
#endif
  if (!glfwInit()) {
    fail("cannot open a window ({}). With no display, `splinecast render INPUT -o OUT.png` draws the same picture",
         glfw_error());
  }
}

NativeWindow::Library::~Library() { glfwTerminate(); }

NativeWindow::NativeWindow(glm::ivec2 size, float scale) : fixed_scale_(scale) {
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_CONTEXT_ROBUSTNESS, GLFW_LOSE_CONTEXT_ON_RESET);
  glfwWindowHint(GLFW_ALPHA_BITS, 0);
  glfwWindowHint(GLFW_DEPTH_BITS, 0);
  glfwWindowHint(GLFW_STENCIL_BITS, 0);
  glfwWindowHint(GLFW_SCALE_TO_MONITOR, scale == 0);
  glfwWindowHintString(GLFW_X11_CLASS_NAME, "splinecast");
  glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "splinecast");
#ifdef GLFW_WAYLAND_APP_ID
  glfwWindowHintString(GLFW_WAYLAND_APP_ID, "splinecast");
#endif
  for (const int shape : {GLFW_ARROW_CURSOR, GLFW_IBEAM_CURSOR, GLFW_HAND_CURSOR, GLFW_HRESIZE_CURSOR}) {
    cursors_.push_back(glfwCreateStandardCursor(shape));
  }
  open(scale == 0 ? size : glm::ivec2(glm::round(glm::vec2(size) * scale)));
}

void NativeWindow::open(glm::ivec2 size) {
  window_ = glfwCreateWindow(size.x, size.y, "Splinecast", nullptr, nullptr);
  if (!window_) {
    fail(
        "the window needs OpenGL 4.3 or later ({}). Install the newest driver from your graphics card's maker. On "
        "Linux, LIBGL_ALWAYS_SOFTWARE=1 draws on the CPU instead. `splinecast render --backend cl` needs no OpenGL",
        glfw_error());
  }
  glfwSetWindowSizeLimits(window_, 240, 160, GLFW_DONT_CARE, GLFW_DONT_CARE);
  glfwMakeContextCurrent(window_);
  glfwSwapInterval(under_wayland() ? 0 : 1);
  listen();
}

void NativeWindow::reopen() {
  glm::ivec2 place(0);
  glm::ivec2 points;
  glfwGetWindowPos(window_, &place.x, &place.y);
  glfwGetWindowSize(window_, &points.x, &points.y);
  glfwDestroyWindow(window_);
  input_ = {};
  title_.clear();
  cursor_ = Cursor::arrow;
  damaged_ = true;
  glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_FALSE);  // that size is already scaled
  open(points);
  glfwSetWindowPos(window_, place.x, place.y);
}

NativeWindow::~NativeWindow() = default;

void NativeWindow::listen() {
  glfwSetWindowUserPointer(window_, this);
  const auto on_pointer = [](GLFWwindow* window, double x, double y) {
    glm::ivec2 points;
    glfwGetWindowSize(window, &points.x, &points.y);
    const glm::dvec2 pixels_a_point = glm::dvec2(owner_of(window).size()) / glm::dvec2(glm::max(points, 1));
    owner_of(window).input_.push(PointerEvent{glm::dvec2(x, y) * pixels_a_point});
  };
  glfwSetCursorPosCallback(window_, on_pointer);
  glfwSetCursorEnterCallback(window_, [](GLFWwindow* window, int entered) {
    for (int button = 0; button < 3; ++button) {
      if (glfwGetMouseButton(window, button) == GLFW_PRESS) return;
    }
    if (!entered) owner_of(window).input_.push(PointerEvent{Input().pointer});
  });
  glfwSetMouseButtonCallback(window_, [](GLFWwindow* window, int button, int action, int /*mods*/) {
    if (button < 3) owner_of(window).input_.push(ButtonEvent{button, action == GLFW_PRESS});
  });
  glfwSetScrollCallback(window_, [](GLFWwindow* window, double /*x*/, double y) {
    owner_of(window).input_.push(WheelEvent{static_cast<float>(y)});
  });
  glfwSetKeyCallback(window_, [](GLFWwindow* window, int key, int /*scancode*/, int action, int mods) {
    if (key == GLFW_KEY_UNKNOWN) return;
    owner_of(window).input_.push(KeyEvent{key, meaning_of_key(key), action != GLFW_RELEASE, action == GLFW_REPEAT,
                                          (mods & GLFW_MOD_CONTROL) != 0, (mods & GLFW_MOD_SHIFT) != 0});
  });
  glfwSetCharCallback(
      window_, [](GLFWwindow* window, unsigned character) { owner_of(window).input_.push(CharacterEvent{character}); });
  glfwSetDropCallback(window_, [](GLFWwindow* window, int count, const char** paths) {
    owner_of(window).dropped_.assign(paths, paths + count);
  });
  glfwSetWindowRefreshCallback(window_, [](GLFWwindow* window) { owner_of(window).damaged_ = true; });
  glfwSetFramebufferSizeCallback(window_, [](GLFWwindow* window, int, int) { owner_of(window).damaged_ = true; });
  glfwSetWindowContentScaleCallback(window_,
                                    [](GLFWwindow* window, float, float) { owner_of(window).damaged_ = true; });

  glm::dvec2 pointer;
  glfwGetCursorPos(window_, &pointer.x, &pointer.y);
  on_pointer(window_, pointer.x, pointer.y);
}

void NativeWindow::wait(double seconds) {
  if (seconds > 0) {
    glfwWaitEventsTimeout(seconds);
  } else {
    glfwPollEvents();
  }
}

std::vector<std::string> NativeWindow::take_dropped_paths() { return std::exchange(dropped_, {}); }
bool NativeWindow::take_damage() { return std::exchange(damaged_, false); }
void NativeWindow::hide() { glfwHideWindow(window_); }
void NativeWindow::copy(const std::string& text) { glfwSetClipboardString(window_, text.c_str()); }
bool NativeWindow::visible() const { return !glfwGetWindowAttrib(window_, GLFW_ICONIFIED); }

void NativeWindow::restore() {
  if (!visible()) glfwRestoreWindow(window_);
}

bool NativeWindow::take_close_request() {
  const bool asked = glfwWindowShouldClose(window_);
  glfwSetWindowShouldClose(window_, GLFW_FALSE);
  return asked;
}

void NativeWindow::swap() {
  if (under_wayland()) {
    GLFWmonitor* monitor = glfwGetPrimaryMonitor();
    const GLFWvidmode* mode = monitor ? glfwGetVideoMode(monitor) : nullptr;
    const double interval = 1.0 / std::max(mode ? mode->refreshRate : 0, 60);
    std::this_thread::sleep_for(std::chrono::duration<double>(last_swap_ + interval - glfwGetTime()));
    last_swap_ = glfwGetTime();
  }
  glfwSwapBuffers(window_);
}

glm::ivec2 NativeWindow::size() const {
  glm::ivec2 pixels;
  glfwGetFramebufferSize(window_, &pixels.x, &pixels.y);
  return pixels;
}

float NativeWindow::scale() const {
  if (fixed_scale_ != 0) return fixed_scale_;
  float scale = 1;
  glfwGetWindowContentScale(window_, &scale, nullptr);
  return glm::clamp(scale, 1.0F, 4.0F);
}

void NativeWindow::set_title(const std::string& title) {
  if (title == title_) return;
  title_ = title;
  glfwSetWindowTitle(window_, title.c_str());
}

void NativeWindow::set_cursor(Cursor cursor) {
  if (std::exchange(cursor_, cursor) != cursor) glfwSetCursor(window_, cursors_[static_cast<size_t>(cursor)]);
}

}  // namespace splinecast::ui
