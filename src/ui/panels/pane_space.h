#pragma once

#include "ui/model/view_state.h"
#include "ui/panels/context.h"

namespace splinecast::ui {

// A pane where it lies in the window, for drawing and dragging things of the world.
class PaneSpace {
 public:
  PaneSpace(const ViewState& view, size_t index);

  const Pane& pane() const { return pane_; }
  Rect rect() const { return rect_; }
  glm::vec2 pointer_inside() const { return pointer() - rect_.low; }
  // Empty behind the eye.
  std::optional<glm::vec2> pixel(glm::dvec3 world) const;
  // As much of it as lies before the eye.
  void line(const Segment& segment, ImU32 colour, float width = 1) const;

  // A dot to drag, unless `at` is out of sight. Make handles before the item that lies under them. True while
  // it is held.
  bool handle(Controls& ui, const std::string& label, std::optional<glm::vec2> at, ImU32 colour,
              std::string_view tip) const;
  // How many times `direction` the pointer has just moved a thing at `at`.
  double dragged_along(glm::dvec3 at, glm::dvec3 direction) const;

 private:
  const Pane& pane_;
  Rect rect_;
};

}  // namespace splinecast::ui
