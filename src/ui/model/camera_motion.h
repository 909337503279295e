#pragma once

#include <glm/vec2.hpp>

#include "scene/scene.h"

namespace splinecast::ui {

// Movement that the user has asked for and the camera has yet to make. It is paid out exponentially in time, so it is
// smooth, and where the camera ends does not depend on the frame rate.
class CameraMotion {
 public:
  // Radians, to the right and down.
  void orbit(glm::dvec2 angles) { orbit_ += angles; }
  void look(glm::dvec2 angles) { look_ += angles; }
  // Heights of the view at the target: right, up and forward.
  void pan(glm::dvec3 heights) { pan_ += heights; }
  // Shares of the scene's size: right, up and forward.
  void fly(glm::dvec3 shares) { fly_ += shares; }
  // The logarithm of the magnification.
  void zoom(double amount) { zoom_ += amount; }

  bool moving() const;
  void stop() { *this = {}; }
  void advance(Camera& camera, double scene_size, double seconds);

 private:
  glm::dvec2 orbit_{0};
  glm::dvec2 look_{0};
  glm::dvec3 pan_{0};
  glm::dvec3 fly_{0};
  double zoom_ = 0;
};

}  // namespace splinecast::ui
