// The triangles of marching cubes, worked out from one rule, so that neighbouring cubes always agree.
#pragma once

#include <array>
#include <glm/vec3.hpp>
#include <vector>

namespace splinecast {

// It runs from the corner `from`, whose coordinates are 0 or 1, along an axis.
struct CubeEdge {
  glm::ivec3 from{0};
  int axis = 0;
};

struct CubeCase {
  std::vector<CubeEdge> edges;        // that the surface crosses
  std::vector<glm::ivec3> triangles;  // of those, anticlockwise as seen from outside the solid
};

// By the corners that are in the solid: (x, y, z) has the bit x + 2 y + 4 z.
const std::array<CubeCase, 256>& cube_cases();

}  // namespace splinecast
