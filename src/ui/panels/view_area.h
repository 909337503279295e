#pragma once

#include "ui/model/playback.h"
#include "ui/panels/pane_space.h"

namespace splinecast::ui {

// What the mouse and the flying keys do in the picture's part of the window.
class ViewArea {
 public:
  void use_keys(const Context& context, ViewState& view, bool in_dialog);
  // After the handles that lie over the picture.
  void use_mouse(Context& context, Document& document, ViewState& view, Playback& playback);

 private:
  void use_mouse_in_3d(Context& context, ViewState& view, double fov) const;
  void use_mouse_in_slice(const Input& input, Scene& scene, const Volume& volume, ViewState& view,
                          Playback& playback) const;
  // Where a click or a drag that has just ended puts the points of a ruler or an angle.
  std::vector<glm::vec2> measured_pixels(const Input& input, const ViewState& view) const;

  size_t pane_ = 0;           // under the pointer, or where the drag began
  bool dragged_ = false;      // further than a click may stray
  bool sets_window_ = false;  // the drag began with Ctrl, in a slice
  std::bitset<512> flying_keys_;
};

}  // namespace splinecast::ui
