#include "data/grid_info.h"

#include <glm/glm.hpp>

#include "base/error.h"

namespace splinecast {

int GridInfo::frames() const {
  int product = 1;
  for (const FrameAxis& axis : axes) product *= axis.count;
  return product;
}

int GridInfo::count(FrameAxis::Kind kind) const {
  int product = 1;
  for (const FrameAxis& axis : axes) product *= axis.kind == kind ? axis.count : 1;
  return product;
}

glm::dvec3 GridInfo::spacing() const {
  const glm::dmat3 steps(world_from_voxel);
  return {glm::length(steps[0]), glm::length(steps[1]), glm::length(steps[2])};
}

double GridInfo::finest_spacing() const {
  const glm::dvec3 steps = spacing();
  return std::min({steps.x, steps.y, steps.z});
}

void check_matrix(const glm::dmat4& world_from_voxel) {
  double size = 0;
  for (int column = 0; column < 4; ++column) size += glm::length(world_from_voxel[column]);
  if (!std::isfinite(size)) fail("the voxel-to-world matrix holds a number that is not finite");
  glm::dmat3 directions(world_from_voxel);
  for (int axis = 0; axis < 3; ++axis) directions[axis] /= glm::length(directions[axis]);
  if (!(std::abs(glm::determinant(directions)) > 1e-9)) {
    fail("the voxel-to-world matrix is singular: an axis has no length, or the three lie in one plane");
  }
}

std::optional<double> metres_per(std::string_view unit) {
  constexpr std::pair<std::string_view, double> lengths[] = {
      {"m", 1},     {"cm", 1e-2},        {"mm", 1e-3},  {"um", 1e-6},
      {"nm", 1e-9}, {"angstrom", 1e-10}, {"pm", 1e-12}, {"bohr", 0.529177210903e-10}};
  for (const auto& [known, metres] : lengths) {
    if (known == unit) return metres;
  }
  return std::nullopt;
}

glm::dmat3 ras_from(Space space) {
  glm::dmat3 flips(1);
  if (space == Space::las || space == Space::lps) flips[0][0] = -1;
  if (space == Space::lps) flips[1][1] = -1;
  return flips;
}

glm::dmat4 voxel_from_other_voxel(const GridInfo& grid, const GridInfo& other) {
  if (&grid == &other) return glm::dmat4(1);
  return glm::inverse(grid.world_from_voxel) * world_from_other_world(grid, other) * other.world_from_voxel;
}

glm::dmat4 world_from_other_world(const GridInfo& grid, const GridInfo& other) {
  glm::dmat3 change(1);
  // Each of these flips is its own inverse.
  if (grid.space != Space::none && other.space != Space::none) change = ras_from(grid.space) * ras_from(other.space);
  const auto to = metres_per(grid.unit);
  const auto from = metres_per(other.unit);
  if (to && from) change *= *from / *to;
  return glm::dmat4(change);
}

}  // namespace splinecast
