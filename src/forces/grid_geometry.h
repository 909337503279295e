#pragma once

#include <glm/glm.hpp>

#include "field/spline_grid.h"

namespace splinecast {

// Where a grid lies and how it ends.
struct GridGeometry {
  glm::ivec3 dims;
  Edges edges;
  glm::dvec3 origin;  // of sample (0, 0, 0), in the world
  glm::dmat3 world_from_voxel;
  glm::dmat3 voxel_from_world;

  GridGeometry(const Volume& volume, Edges its_edges)
      : dims(volume.dims),
        edges(its_edges),
        origin(volume.world_from_voxel[3]),
        world_from_voxel(volume.world_from_voxel),
        voxel_from_world(glm::inverse(world_from_voxel)) {}

  glm::ivec3 padded_size() const { return dims + 2 * grid_padding; }
  // 1 on an axis with walls, 0 on a periodic one.
  glm::dvec3 walls() const {
    return {edges[0] != Edge::periodic, edges[1] != Edge::periodic, edges[2] != Edge::periodic};
  }
};

}  // namespace splinecast
