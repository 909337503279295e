#include "ui/model/camera_motion.h"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/gtc/quaternion.hpp>
#include <numbers>

#include "scene/camera.h"

namespace splinecast::ui {
namespace {

// The direction of view turned right and down. It stops short of the up axis, where the horizon would flip.
glm::dvec3 turned_view(const Camera& camera, glm::dvec2 angles) {
  constexpr double margin = 0.01;
  const ViewAxes axes = view_axes(camera);
  const glm::dvec3 up = glm::normalize(camera.up);
  const double from_up = std::acos(std::clamp(glm::dot(axes.forward, up), -1.0, 1.0));
  const double down = std::clamp(from_up + angles.y, margin, std::numbers::pi - margin) - from_up;
  return glm::angleAxis(-angles.x, up) * glm::angleAxis(-down, axes.right) * (camera.target - camera.eye);
}

template <typename Amount>
Amount take_share(Amount& owed, double share) {
  constexpr double too_small_to_see = 1e-3;
  const Amount taken = glm::length(owed * (1 - share)) < too_small_to_see ? owed : owed * share;
  owed -= taken;
  return taken;
}

}  // namespace

bool CameraMotion::moving() const {
  return orbit_ != glm::dvec2(0) || look_ != glm::dvec2(0) || pan_ != glm::dvec3(0) || fly_ != glm::dvec3(0) ||
         zoom_ != 0;
}

void CameraMotion::advance(Camera& camera, double scene_size, double seconds) {
  if (!moving()) return;
  constexpr double time_constant = 0.045;
  const double share = 1 - std::exp(-seconds / time_constant);

  if (orbit_ != glm::dvec2(0)) camera.eye = camera.target - turned_view(camera, take_share(orbit_, share));
  if (look_ != glm::dvec2(0)) camera.target = camera.eye + turned_view(camera, take_share(look_, share));

  const ViewAxes axes = view_axes(camera);
  const glm::dvec3 flown = take_share(fly_, share);
  const glm::dvec3 shift = glm::dmat3(axes.right, axes.up, axes.forward) *
                           (take_share(pan_, share) * view_height(camera) + flown * scene_size);
  // Moving ahead shows nothing in an orthographic view, so there it magnifies.
  const bool orthographic = camera.ortho > 0;
  const glm::dvec3 move = orthographic ? shift - axes.forward * glm::dot(shift, axes.forward) : shift;
  camera.eye += move;
  camera.target += move;

  const double zoom = take_share(zoom_, share) + (orthographic ? 2 * flown.z : 0);
  if (zoom == 0) return;
  const double height = view_height(camera);
  const double shrink = std::clamp(height * std::exp(-zoom), 1e-4 * scene_size, 100 * scene_size) / height;
  if (orthographic) {
    camera.ortho *= shrink;
  } else {
    camera.eye = camera.target + (camera.eye - camera.target) * shrink;
  }
}

}  // namespace splinecast::ui
