#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "render/canvas.h"
#include "render/frame_params.h"
#include "scene/scene.h"

namespace splinecast {

struct VoxelBox {
  glm::dvec3 low{0};
  glm::dvec3 high{0};

  bool empty() const { return glm::any(glm::lessThanEqual(high, low)); }
  VoxelBox within(const VoxelBox& other) const { return {glm::max(low, other.low), glm::min(high, other.high)}; }
  VoxelBox joined(const VoxelBox& other) const { return {glm::min(low, other.low), glm::max(high, other.high)}; }
  // The least that holds it after an affine map.
  VoxelBox mapped(const glm::dmat4& map) const;
  std::array<glm::dvec3, 8> corners() const;
};

// Of the largest component; of equal ones, the last.
inline int largest_axis(glm::dvec3 v) { return v.x > std::max(v.y, v.z) ? 0 : v.y > v.z ? 1 : 2; }

// Where each copy of a cell of `dims` lies from the first, in voxels.
std::vector<glm::dvec3> repeat_shifts(glm::ivec3 repeat, glm::ivec3 dims);

// The camera as the kernels see it: see View in kernels/params/frame.h. Rays start on a plane just before the scene,
// not at the eye, so a far eye or a far origin costs no precision.
class FrameView {
 public:
  FrameView() = default;
  // `scene_box`, in voxels, holds all that is drawn. `step` is in world units. `shift` moves the rays, in pixels.
  FrameView(const Camera& camera, const glm::dmat4& world_from_voxel, const VoxelBox& scene_box, double step,
            glm::ivec2 size, glm::dvec2 shift);

  language::View block() const;
  const glm::dmat4& voxel_from_view() const { return voxel_from_view_; }

  // The pixels of `tile` (x, y, width, height) whose rays may meet `box`: x and y from, x and y to.
  glm::ivec4 area_of(const VoxelBox& box, glm::ivec4 tile) const;
  // Of boxes in one regular grid, a ray meets those with lower ranks first.
  double rank(const VoxelBox& box) const;
  // z in view space of what lies `depth` world units ahead of the eye.
  double depth_in_view(double depth) const { return (depth - nearest_) / step_; }
  glm::dvec3 world_at(glm::ivec2 pixel, double depth) const;

 private:
  glm::dmat4 world_from_view_{1};
  glm::dmat4 voxel_from_view_{1};
  glm::dvec2 first_pixel_{0};
  glm::dvec2 per_pixel_{0};
  double spread_ = 1;
  double perspective_ = 0;
  double slice_depth_ = 0;
  double nearest_ = 0, step_ = 1;
};

}  // namespace splinecast
