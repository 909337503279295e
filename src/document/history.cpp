#include "document/history.h"

namespace splinecast {

Scene seen_as(Scene scene, const Scene& other) {
  scene.camera = other.camera;
  scene.crosshair = other.crosshair;
  scene.slice_zoom = other.slice_zoom;
  scene.slice_centre = other.slice_centre;
  return scene;
}

void History::record(const Choices& now) {
  constexpr size_t most_steps = 500;
  if (steps_.empty()) steps_.push_back(now);
  Choices& last = steps_[current_];
  last.scene.particles.steps = now.scene.particles.steps;
  if (last == now) return;

  const bool only_camera =
      last.device == now.device && last.movie == now.movie && seen_as(last.scene, now.scene) == now.scene;
  steps_.resize(current_ + 1);
  if (only_camera && moving_camera_) steps_.pop_back();
  moving_camera_ = only_camera;
  steps_.push_back(now);
  if (steps_.size() > most_steps) steps_.pop_front();
  current_ = steps_.size() - 1;
}

void History::undo(Choices& now) {
  record(now);
  if (can_undo()) now = steps_[--current_];
  now.scene.particles.steps = 0;
  moving_camera_ = false;
}

void History::redo(Choices& now) {
  record(now);
  if (can_redo()) now = steps_[++current_];
  now.scene.particles.steps = 0;
  moving_camera_ = false;
}

}  // namespace splinecast
