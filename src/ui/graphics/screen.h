// The window's only calls to OpenGL, beside ImGui's. Pictures are copied to the screen with no shader, since on some
// cards fragment shaders are many times slower than anything else.
#pragma once

#include "base/image.h"
#include "ui/widgets/rect.h"

namespace splinecast::ui {

// An Image as an OpenGL texture.
class Sprite {
 public:
  Sprite();
  Sprite(const Sprite&) = delete;
  Sprite& operator=(const Sprite&) = delete;
  ~Sprite();

  void upload(const Image& image);
  unsigned gl_name() const { return texture_; }
  glm::ivec2 size() const { return size_; }

 private:
  unsigned texture_ = 0;
  glm::ivec2 size_{0};
};

class Screen {
 public:
  Screen();
  Screen(const Screen&) = delete;
  Screen& operator=(const Screen&) = delete;
  ~Screen();

  void clear(glm::ivec2 size);
  // Stretches a texture, whose top row is first, over `to`, and draws the part within `clip`.
  void copy(unsigned texture, glm::ivec2 texture_size, Rect to, Rect clip) const;

 private:
  unsigned reader_ = 0;
  glm::ivec2 size_{0};
};

}  // namespace splinecast::ui
