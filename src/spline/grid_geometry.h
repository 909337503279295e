#pragma once

#include <glm/glm.hpp>

#include "spline/spline_grid.h"

namespace splinecast {

// Where a grid lies, how it ends, and what its numbers stand for.
struct GridGeometry {
  glm::ivec3 dims;
  Edges edges;
  glm::dvec3 origin;  // of sample (0, 0, 0), in the world
  glm::dmat3 world_from_voxel;
  glm::dmat3 voxel_from_world;
  // Where the grid is stored with its axes in another order than the one in which its user counts them.
  glm::dmat3 voxel_from_index{1};
  std::vector<Coding> codings{Coding{}};  // one for each component

  GridGeometry(glm::ivec3 its_dims, const glm::dmat4& affine, Edges its_edges)
      : dims(its_dims),
        edges(with_walls_as(Edge::natural, its_edges)),
        origin(affine[3]),
        world_from_voxel(affine),
        voxel_from_world(glm::inverse(world_from_voxel)) {}
  GridGeometry(const GridInfo& volume, Edges its_edges)
      : GridGeometry(volume.dims, volume.world_from_voxel, its_edges) {}

  size_t components() const { return codings.size(); }
  const Coding& coding() const { return codings[0]; }
  // Whether it needs core/jet.h, because a cell's taps are not those of one cubic.
  bool needs_jets(Filter filter) const { return filter == Filter::quintic || components() > 1; }
  glm::ivec3 padded_size() const { return dims + 2 * grid_padding; }
  // 1 on an axis with walls, 0 on a periodic one.
  glm::dvec3 walls() const {
    return {edges[0] != Edge::periodic, edges[1] != Edge::periodic, edges[2] != Edge::periodic};
  }
};

// What a sampler is made from. The samples stay in memory that the caller owns.
struct GridView {
  std::vector<SampleRows> components;
  GridGeometry geometry;

  // Adds a component, which has the same grid. `geometry` may have begun with a default coding.
  void add(const VoxelView& voxels, const Statistics& statistics, const Coding& coding);
};

// Whether labels that floats cannot tell apart stay exact. Then they take no weights, and the host must decode results.
enum class Labels { rounded, exact };
GridView view_of(std::span<const Volume> components, Edges edges, Filter filter, Labels labels = Labels::rounded);
GridView view_of(const Volume& volume, Edges edges, const Coding& coding);

}  // namespace splinecast
