#include "scene/camera.h"

#include <algorithm>
#include <array>
#include <glm/ext/matrix_transform.hpp>
#include <glm/glm.hpp>

namespace splinecast {
namespace {

double half_fov_slope(const Camera& camera) { return std::tan(glm::radians(camera.fov) / 2); }

// In the world of `volume`.
std::vector<glm::dvec3> framed_corners(const Volume& volume, glm::ivec3 repeat, const OtherGrids& others) {
  const auto own = box_corners(volume, volume, repeat);
  std::vector<glm::dvec3> corners(own.begin(), own.end());
  for (const GridInfo* other : others) std::ranges::copy(box_corners(*other, volume), back_inserter(corners));
  return corners;
}

// Pictures count their rows from the top, so their y points down.
bool is_picture_stack(const Volume& volume) {
  return volume.space == Space::none && (volume.format == "tiff" || volume.format == "png");
}

}  // namespace

std::array<glm::dvec3, 8> box_corners(const GridInfo& grid, const GridInfo& world, glm::ivec3 repeat) {
  const glm::dmat4 world_from_voxel = world_from_other_world(world, grid) * grid.world_from_voxel;
  const glm::dvec3 voxels = glm::dvec3(grid.dims) * glm::dvec3(repeat);
  std::array<glm::dvec3, 8> corners{};
  for (int i = 0; i < 8; ++i)
    corners[i] = world_from_voxel * glm::dvec4(glm::dvec3(i & 1, (i >> 1) & 1, i >> 2) * voxels - 0.5, 1);
  return corners;
}

Bounds bounds_of(std::span<const glm::dvec3> points) {
  Bounds bounds{points.front(), points.front()};
  for (const glm::dvec3& point : points) bounds = {glm::min(bounds.low, point), glm::max(bounds.high, point)};
  return bounds;
}

OtherGrids other_visible_grids(const Scene& scene, const LayerVolumes& volumes) {
  OtherGrids grids;
  for (size_t i = 1; i < scene.layers.size(); ++i) {
    if (scene.layers[i].visible) grids.push_back(volumes[i].get());
  }
  return grids;
}

ViewAxes view_axes(const Camera& camera) {
  const glm::dvec3 forward = glm::normalize(camera.target - camera.eye);
  const glm::dvec3 right = glm::normalize(glm::cross(forward, camera.up));
  return {right, glm::cross(right, forward), forward};
}

double view_height(const Camera& camera) {
  return camera.ortho > 0 ? camera.ortho : 2 * half_fov_slope(camera) * glm::distance(camera.eye, camera.target);
}

PixelRay ray_through(const Camera& camera, glm::ivec2 size, glm::dvec2 pixel) {
  const auto [right, up, forward] = view_axes(camera);
  const glm::dvec2 heights = (pixel - glm::dvec2(size) / 2.0) / static_cast<double>(size.y);
  const glm::dvec3 across = right * heights.x - up * heights.y;
  if (camera.ortho > 0) return {camera.eye + across * camera.ortho, forward};
  return {camera.eye, glm::normalize(forward + across * (2 * half_fov_slope(camera)))};
}

std::optional<glm::dvec2> pixel_of(const Camera& camera, glm::ivec2 size, glm::dvec3 world) {
  const auto [right, up, forward] = view_axes(camera);
  const glm::dvec3 offset = world - camera.eye;
  const double depth = glm::dot(offset, forward);
  if (depth <= 0) return std::nullopt;
  const double height = camera.ortho > 0 ? camera.ortho : 2 * half_fov_slope(camera) * depth;
  return glm::dvec2(size) / 2.0 + glm::dvec2(glm::dot(offset, right), -glm::dot(offset, up)) * (size.y / height);
}

Camera orbited(Camera camera, double degrees) {
  if (degrees == 0) return camera;
  const glm::dmat3 turn(glm::rotate(glm::dmat4(1), glm::radians(degrees), camera.up));
  camera.eye = camera.target + turn * (camera.eye - camera.target);
  return camera;
}

bool has_usable_up(const Camera& camera) {
  const glm::dvec3 view = camera.target - camera.eye;
  return glm::length(glm::cross(view, camera.up)) > 1e-6 * glm::length(view) * glm::length(camera.up);
}

Camera with_usable_up(Camera camera) {
  for (const glm::dvec3 up : {glm::dvec3(0, 0, 1), glm::dvec3(0, 1, 0)}) {
    if (!has_usable_up(camera)) camera.up = up;
  }
  return camera;
}

std::optional<glm::dvec3> slab_normal(const Volume& volume, glm::ivec3 repeat) {
  const glm::dvec3 extent = volume.spacing() * glm::dvec3(volume.dims) * glm::dvec3(repeat);
  for (int axis = 0; axis < 3; ++axis) {
    const int u = (axis + 1) % 3;
    const int v = (axis + 2) % 3;
    const bool one_slice = volume.dims[axis] == 1 && volume.dims[u] > 1 && volume.dims[v] > 1;
    if (one_slice || extent[axis] < (volume.dims[axis] <= 8 ? 0.4 : 0.25) * std::min(extent[u], extent[v])) {
      return glm::normalize(glm::cross(glm::dvec3(volume.world_from_voxel[u]), glm::dvec3(volume.world_from_voxel[v])));
    }
  }
  return std::nullopt;
}

Camera framed(Camera camera, const Volume& volume, double aspect, glm::ivec3 repeat, const OtherGrids& others) {
  constexpr double margin = 1.05;
  const auto [right, up, forward] = view_axes(camera);
  const auto corners = framed_corners(volume, repeat, others);
  const Bounds bounds = bounds_of(corners);
  camera.target = (bounds.low + bounds.high) / 2.0;
  // A crystal's atoms may sit on the corners of its box.
  const double atom = volume.periodic && !volume.atoms.empty() ? 0.7e-10 / metres_per(volume.unit).value_or(1e-10) : 0;
  double half_height = 0;
  double distance = 0;
  for (const glm::dvec3& corner : corners) {
    const glm::dvec3 offset = corner - camera.target;
    const double half =
        margin * std::max(std::abs(glm::dot(offset, up)) + atom, (std::abs(glm::dot(offset, right)) + atom) / aspect);
    half_height = std::max(half_height, half);
    // The eye also stays outside the box all the way round an orbit.
    distance =
        std::max({distance, half / half_fov_slope(camera) - glm::dot(offset, forward), margin * glm::length(offset)});
  }
  camera.eye = camera.target - forward * distance;
  if (camera.ortho > 0) camera.ortho = 2 * half_height;
  return camera;
}

Camera default_camera(const Volume& volume, double aspect, glm::ivec3 repeat, const OtherGrids& others) {
  // In RAS. A patient is seen from the front, a little from the left and above; anything else has x to the right.
  const glm::dmat3 world_from_ras = ras_from(volume.space);
  const bool patient = volume.space != Space::none;
  Camera camera{.eye = world_from_ras * (patient ? glm::dvec3(-0.55, 0.8, 0.25) : glm::dvec3(0.45, -0.8, 0.4))};
  if (const auto normal = slab_normal(volume, repeat)) {
    const bool lies_flat = std::abs(normal->z) > std::sqrt(0.5);
    const double side = is_picture_stack(volume) ? -1 : 1;
    const double facing = lies_flat ? normal->z * side : glm::dot(*normal, camera.eye);
    camera.eye = facing < 0 ? -*normal : *normal;
    if (lies_flat) camera.up = world_from_ras * glm::dvec3(0, side, 0);
  }
  return framed(camera, volume, aspect, repeat, others);
}

Camera facing_slices(const Volume& volume, double aspect, glm::ivec3 repeat, const OtherGrids& others) {
  Camera camera = default_camera(volume, aspect, repeat, others);
  const glm::dmat3 axes = volume.world_from_voxel;
  const auto normal_of = [&](int axis) {
    return glm::normalize(glm::cross(axes[(axis + 1) % 3], axes[(axis + 2) % 3]));
  };
  if (!slab_normal(volume, repeat)) {
    camera = slice_camera(volume, 2, volume.centre(), aspect);
    const glm::dvec3 normal = std::max({normal_of(0), normal_of(1), normal_of(2)},
                                       [](glm::dvec3 a, glm::dvec3 b) { return std::abs(a.z) < std::abs(b.z); });
    camera.eye = camera.target + normal * glm::dot(camera.eye - camera.target, normal);
  }
  camera.ortho = 1;
  return framed(camera, volume, aspect, repeat, others);
}

Camera by_convention(Camera camera, Space space, bool radiological) {
  const double rightwards = (ras_from(space) * view_axes(camera).right).x;
  if (radiological ? rightwards > 0.5 : rightwards < -0.5) camera.eye = 2.0 * camera.target - camera.eye;
  return camera;
}

Camera slice_camera(const Volume& volume, int axis, glm::dvec3 point, double aspect, glm::ivec3 repeat,
                    const OtherGrids& others) {
  constexpr glm::dvec3 towards_eye[] = {{1, 0, 0}, {0, -1, 0}, {0, 0, 1}};
  const glm::dmat3 world_from_ras = ras_from(volume.space) * (axis == 2 && is_picture_stack(volume) ? -1.0 : 1.0);
  const glm::dvec3 normal = world_from_ras * towards_eye[axis];
  const glm::dvec3 up = world_from_ras * (axis == 2 ? glm::dvec3(0, 1, 0) : glm::dvec3(0, 0, 1));
  Camera camera = framed({.eye = normal, .up = up, .ortho = 1}, volume, aspect, repeat, others);
  const glm::dvec3 shift = normal * glm::dot(point - camera.target, normal);
  camera.eye += shift;
  camera.target += shift;
  return camera;
}

}  // namespace splinecast
