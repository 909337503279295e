// The views that make up a picture. The window and `render` both go by these, so they give the same pixels.
#pragma once

#include <array>
#include <glm/vec2.hpp>

#include "data/volume.h"
#include "scene/scene.h"

namespace splinecast {

struct Pane {
  glm::ivec2 origin{0};  // from the picture's top left
  glm::ivec2 size{0};
  int slice_axis = -1;  // as for slice_camera; -1 for the 3D view
  Scene scene;          // for the Renderer. It holds nothing that is only drawn over the picture.

  // The ends of as much of `line` as lies before the eye, in the pane's pixels.
  std::optional<std::array<glm::dvec2, 2>> pixels_of(Segment line) const;
  // False for a point that is off a slice's plane.
  bool shows(glm::dvec3 point, const Volume& volume) const;
};

// Each layer's window takes the place of its knots, or of its range where it has colours of its own.
Scene with_windows(Scene scene, const LayerVolumes& volumes);
// The scene as the slices of quad and mosaic draw it, but for its camera.
Scene as_slice(Scene scene, const LayerVolumes& volumes);

// The 3D view first, if there is one. They cover the picture, but for the legend's strip at its right and the rest of a
// mosaic's last row.
std::vector<Pane> lay_out(const Scene& scene, const LayerVolumes& volumes, glm::ivec2 size);

// The scene's camera. If that just takes in the layers in a picture of `size`, it is moved back until it does so in the
// narrower view that the legend leaves.
Camera camera_beside_legend(const Scene& scene, const LayerVolumes& volumes, glm::ivec2 size);

}  // namespace splinecast
