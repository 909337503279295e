#pragma once

#include <deque>

#include "scene/scene.h"

namespace splinecast::ui {

// Undo and redo. A run of moves of the camera and the slices is one step, and the passing of time is none.
class History {
 public:
  // Call whenever no edit is under way.
  void record(const Scene& scene);
  bool can_undo() const { return current_ > 0; }
  bool can_redo() const { return current_ + 1 < scenes_.size(); }
  void undo(Scene& scene);
  void redo(Scene& scene);

 private:
  std::deque<Scene> scenes_;
  size_t current_ = 0;
  bool moving_camera_ = false;
};

}  // namespace splinecast::ui
