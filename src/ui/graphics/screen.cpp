#include "ui/graphics/screen.h"

#include <glad/gl.h>

namespace splinecast::ui {

Sprite::Sprite() { glGenTextures(1, &texture_); }
Sprite::~Sprite() { glDeleteTextures(1, &texture_); }

void Sprite::upload(const Image& image) {
  size_ = image.size;
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
  glBindTexture(GL_TEXTURE_2D, texture_);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, size_.x, size_.y, 0, GL_RGBA, GL_UNSIGNED_BYTE, image.pixels.data());
}

Screen::Screen() { glGenFramebuffers(1, &reader_); }
Screen::~Screen() { glDeleteFramebuffers(1, &reader_); }

void Screen::clear(glm::ivec2 size) {
  size_ = size;
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  glViewport(0, 0, size.x, size.y);
  glClearColor(0, 0, 0, 1);
  glClear(GL_COLOR_BUFFER_BIT);
}

void Screen::copy(unsigned texture, glm::ivec2 texture_size, Rect to, Rect clip) const {
  const glm::ivec2 low = to.low;
  const glm::ivec2 high = to.high;
  const glm::ivec2 clip_low = clip.low;
  const glm::ivec2 clip_high = clip.high;
  glBindFramebuffer(GL_READ_FRAMEBUFFER, reader_);
  glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
  glEnable(GL_SCISSOR_TEST);
  glScissor(clip_low.x, size_.y - clip_high.y, clip_high.x - clip_low.x, clip_high.y - clip_low.y);
  glBlitFramebuffer(0, 0, texture_size.x, texture_size.y, low.x, size_.y - low.y, high.x, size_.y - high.y,
                    GL_COLOR_BUFFER_BIT, texture_size == high - low ? GL_NEAREST : GL_LINEAR);
  glDisable(GL_SCISSOR_TEST);
  // While it is attached, a deleted texture would keep its memory.
  glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, 0, 0);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
}

}  // namespace splinecast::ui
