#pragma once

#include "ui/panels/pane_space.h"

namespace splinecast::ui {

// The picture's part of the window: what the mouse and the flying keys do there, and what is drawn over it.
class ViewArea {
 public:
  void draw(Context& context);

 private:
  void fly(Context& context);
  void use_mouse(Context& context);
  void use_mouse_in_3d(Context& context, const PaneSpace& space) const;
  static void use_mouse_in_slice(Context& context, const PaneSpace& space);

  size_t pane_ = 0;       // under the pointer, or where the drag began
  bool dragged_ = false;  // further than a click may stray
  std::bitset<512> flying_keys_;
};

}  // namespace splinecast::ui
