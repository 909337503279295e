#pragma once

#include <glm/vec2.hpp>

namespace splinecast::ui {

// Pixels of the framebuffer, from the top left.
struct Rect {
  glm::vec2 low{0};
  glm::vec2 high{0};
  bool operator==(const Rect&) const = default;

  glm::vec2 size() const { return high - low; }
  glm::vec2 centre() const { return (low + high) / 2.0F; }
  glm::vec2 at(glm::vec2 share) const { return low + share * size(); }
  bool contains(glm::vec2 p) const { return p.x >= low.x && p.y >= low.y && p.x < high.x && p.y < high.y; }
  Rect grown(float by) const { return {low - by, high + by}; }
};

}  // namespace splinecast::ui
