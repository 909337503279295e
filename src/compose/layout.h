// The views that make up a picture. The window and `render` both go by these, so they give the same pixels.
#pragma once

#include <glm/vec2.hpp>

#include "field/volume.h"
#include "scene/scene.h"

namespace splinecast {

struct Pane {
  glm::ivec2 origin{0};  // from the picture's top left
  glm::ivec2 size{0};
  int slice_axis = -1;  // as for slice_camera; -1 for the 3D view
  Scene scene;          // for the Renderer
};

// The 3D view first. Together they cover the picture, with no gaps.
std::vector<Pane> lay_out(const Scene& scene, const Volume& volume, glm::ivec2 size);

}  // namespace splinecast
