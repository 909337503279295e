#pragma once

#include "ui/shell/native_window.h"

namespace splinecast::ui {

// Dear ImGui's context and its renderer, in the pixels of the window's framebuffer.
class ImguiSession {
 public:
  explicit ImguiSession(NativeWindow& window);
  ImguiSession(const ImguiSession&) = delete;
  ImguiSession& operator=(const ImguiSession&) = delete;
  ~ImguiSession();

  // `now` is in seconds.
  void begin_frame(const Input& input, double now);
  void end_frame();
  // The last frame, over what the framebuffer holds.
  static void draw();

 private:
  NativeWindow& window_;
  float scale_ = 0;
  double last_frame_ = 0;
};

}  // namespace splinecast::ui
