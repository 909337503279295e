#pragma once

#include <glm/vec3.hpp>

#include "data/grid_info.h"

namespace splinecast {

// Closed surfaces, in world coordinates.
struct Mesh {
  struct Vertex {
    glm::vec3 position, normal;  // the normal has length 1, and points out of the solid
  };

  LargeVector<Vertex> vertices;
  LargeVector<glm::uvec3> triangles;  // anticlockwise, as seen from outside
  std::string unit;
  Space space = Space::none;
};

}  // namespace splinecast
