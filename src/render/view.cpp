#include "render/view.h"

#include <algorithm>
#include <limits>

#include "scene/camera.h"

namespace splinecast {

std::array<glm::dvec3, 8> VoxelBox::corners() const {
  std::array<glm::dvec3, 8> all{};
  for (int i = 0; i < 8; ++i) all[i] = glm::mix(low, high, glm::bvec3(i & 1, i & 2, i & 4));
  return all;
}

VoxelBox VoxelBox::mapped(const glm::dmat4& map) const {
  VoxelBox all{glm::dvec3(INFINITY), glm::dvec3(-INFINITY)};
  for (const glm::dvec3& corner : corners()) {
    const glm::dvec3 point = map * glm::dvec4(corner, 1);
    all = all.joined({point, point});
  }
  return all;
}

std::vector<glm::dvec3> repeat_shifts(glm::ivec3 repeat, glm::ivec3 dims) {
  std::vector<glm::dvec3> shifts(static_cast<size_t>(repeat.x) * repeat.y * repeat.z);
  for (size_t i = 0; i < shifts.size(); ++i) {
    shifts[i] = glm::dvec3(i % repeat.x, i / repeat.x % repeat.y, i / repeat.x / repeat.y) * glm::dvec3(dims);
  }
  return shifts;
}

FrameView::FrameView(const Camera& camera, const glm::dmat4& world_from_voxel, const VoxelBox& scene_box, double step,
                     glm::ivec2 size, glm::dvec2 shift) {
  const ViewAxes axes = view_axes(camera);
  double nearest = std::numeric_limits<double>::infinity();
  for (const glm::dvec3& corner : scene_box.corners()) {
    nearest =
        std::min(nearest, glm::dot(glm::dvec3(world_from_voxel * glm::dvec4(corner, 1)) - camera.eye, axes.forward));
  }
  nearest = std::max(nearest - step, 0.0);

  world_from_view_ = {
      {axes.right * step, 0}, {axes.up * step, 0}, {axes.forward * step, 0}, {camera.eye + axes.forward * nearest, 1}};
  voxel_from_view_ = glm::inverse(world_from_voxel) * world_from_view_;
  nearest_ = nearest;
  step_ = step;
  slice_depth_ = depth_in_view(glm::distance(camera.eye, camera.target));
  perspective_ = camera.ortho > 0 ? 0 : 1;
  spread_ = camera.ortho > 0 ? 1 : nearest / step;
  const double height = camera.ortho > 0 ? camera.ortho / step : 2 * std::tan(glm::radians(camera.fov) / 2);
  per_pixel_ = glm::dvec2(1, -1) * height / static_cast<double>(size.y);
  first_pixel_ = (shift + 0.5 - glm::dvec2(size) / 2.0) * per_pixel_;
}

language::View FrameView::block() const {
  return {language::rows_of(voxel_from_view_), glm::vec4(first_pixel_, per_pixel_), static_cast<float>(spread_),
          static_cast<float>(perspective_),    static_cast<float>(slice_depth_),    0};
}

glm::ivec4 FrameView::area_of(const VoxelBox& box, glm::ivec4 tile) const {
  const glm::dmat4 view_from_voxel = glm::inverse(voxel_from_view_);
  const glm::dvec2 size(tile.z, tile.w);
  glm::dvec2 low = size;
  glm::dvec2 high(0);
  for (const glm::dvec3& corner : box.corners()) {
    const glm::dvec3 seen = view_from_voxel * glm::dvec4(corner, 1);
    const double scale = spread_ + perspective_ * seen.z;
    if (scale <= 1e-9) return {0, 0, tile.z, tile.w};
    const glm::dvec2 pixel = (glm::dvec2(seen) / scale - first_pixel_) / per_pixel_ - glm::dvec2(tile);
    low = glm::min(low, glm::floor(pixel));
    high = glm::max(high, glm::ceil(pixel) + 1.0);
  }
  return {glm::max(low, 0.0), glm::min(high, size)};
}

double FrameView::rank(const VoxelBox& box) const {
  if (perspective_ == 0) return glm::dot(box.low, glm::sign(glm::dvec3(voxel_from_view_[2])));
  const glm::dvec3 eye = voxel_from_view_ * glm::dvec4(0, 0, -spread_, 1);
  return glm::dot(glm::abs(glm::clamp(eye, box.low, box.high) - eye), glm::dvec3(1));
}

glm::dvec3 FrameView::world_at(glm::ivec2 pixel, double depth) const {
  const glm::dvec2 screen = first_pixel_ + glm::dvec2(pixel) * per_pixel_;
  const glm::dvec3 direction = glm::normalize(glm::dvec3(screen * perspective_, 1));
  return world_from_view_ * glm::dvec4(glm::dvec3(screen * spread_, 0) + direction * depth, 1);
}

}  // namespace splinecast
