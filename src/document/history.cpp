#include "document/history.h"

namespace splinecast::ui {

void History::record(const Scene& scene) {
  constexpr size_t most_steps = 500;
  if (scenes_.empty()) scenes_.push_back(scene);
  Scene& last = scenes_[current_];
  last.particles.steps = scene.particles.steps;
  if (last == scene) return;

  Scene moved = last;
  moved.camera = scene.camera;
  moved.crosshair = scene.crosshair;
  moved.slice_zoom = scene.slice_zoom;
  moved.slice_centre = scene.slice_centre;
  const bool only_camera = moved == scene;
  scenes_.resize(current_ + 1);
  if (only_camera && moving_camera_) scenes_.pop_back();
  moving_camera_ = only_camera;
  scenes_.push_back(scene);
  if (scenes_.size() > most_steps) scenes_.pop_front();
  current_ = scenes_.size() - 1;
}

void History::undo(Scene& scene) {
  record(scene);
  if (can_undo()) scene = scenes_[--current_];
  scene.particles.steps = 0;
  moving_camera_ = false;
}

void History::redo(Scene& scene) {
  record(scene);
  if (can_redo()) scene = scenes_[++current_];
  scene.particles.steps = 0;
  moving_camera_ = false;
}

}  // namespace splinecast::ui
