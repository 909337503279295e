#pragma once

#include <glm/vec2.hpp>
#include <optional>

#include "data/volume.h"
#include "scene/scene.h"

namespace splinecast {

// Unit vectors in the world.
struct ViewAxes {
  glm::dvec3 right, up, forward;
};
ViewAxes view_axes(const Camera& camera);

// World units from the bottom of the view to its top, at the target.
double view_height(const Camera& camera);

// `pixel` counts from the picture's top left corner, so the first pixel's centre is (0.5, 0.5).
struct PixelRay {
  glm::dvec3 origin, direction;  // the direction has length 1
};
PixelRay ray_through(const Camera& camera, glm::ivec2 size, glm::dvec2 pixel);
// Empty for a point behind the eye.
std::optional<glm::dvec2> pixel_of(const Camera& camera, glm::ivec2 size, glm::dvec3 world);

// The eye turned about the up axis through the target, anticlockwise as seen from above.
Camera orbited(Camera camera, double degrees);
// False where `up` is zero or lies along the view.
bool has_usable_up(const Camera& camera);
// With an `up` that does not lie along the view, changed only if it did.
Camera with_usable_up(Camera camera);

// Empty unless the volume is much thinner one way than the other two.
std::optional<glm::dvec3> slab_normal(const Volume& volume, glm::ivec3 repeat = glm::ivec3(1));

// Of the grid's box with its repeats, in the world of another grid.
std::array<glm::dvec3, 8> box_corners(const GridInfo& grid, const GridInfo& world, glm::ivec3 repeat = glm::ivec3(1));
// The least box along the world's axes that holds the points.
struct Bounds {
  glm::dvec3 low, high;
};
Bounds bounds_of(std::span<const glm::dvec3> points);

// The layers that a view takes in beside the first.
using OtherGrids = std::vector<const GridInfo*>;
OtherGrids other_visible_grids(const Scene& scene, const LayerVolumes& volumes);

// The whole box with its repeats, and the others' boxes, upright and from the front; a flat volume face on. `aspect`
// is width over height.
Camera default_camera(const Volume& volume, double aspect, glm::ivec3 repeat = glm::ivec3(1),
                      const OtherGrids& others = {});
// Keeps the direction, up and projection, and moves the camera so that the boxes fill the view.
Camera framed(Camera camera, const Volume& volume, double aspect, glm::ivec3 repeat = glm::ivec3(1),
              const OtherGrids& others = {});
// Orthographic, and square to the grid's slices: those of a slab, or else the most nearly axial.
Camera facing_slices(const Volume& volume, double aspect, glm::ivec3 repeat, const OtherGrids& others);
// From the other side of its target, if that is what puts the patient's right on the side that the convention says.
Camera by_convention(Camera camera, Space space, bool radiological);
// Orthographic, with its target in the plane through `point` across `axis` of RAS (0 sagittal, 1 coronal, 2 axial)
// or, where the volume has no such space, of the world. The patient's right is on the right.
Camera slice_camera(const Volume& volume, int axis, glm::dvec3 point, double aspect, glm::ivec3 repeat = glm::ivec3(1),
                    const OtherGrids& others = {});

}  // namespace splinecast
