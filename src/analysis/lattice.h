// Which points of a regular lattice lie in a solid, as bits. Only bricks that its surface crosses take memory.
#pragma once

#include <array>
#include <bit>
#include <functional>
#include <glm/common.hpp>

#include "scene/cuts.h"

namespace splinecast {

template <typename Visit>
void for_each_bit(uint64_t bits, const Visit& visit) {
  for (; bits != 0; bits &= bits - 1) visit(std::countr_zero(bits));
}

// Few are set, and without its own instruction std::popcount is a call.
inline int count_bits(uint64_t bits) {
  int count = 0;
  for (; bits != 0; bits &= bits - 1) ++count;
  return count;
}

// The lowest `count` bits.
inline uint64_t low_bits(int count) { return count <= 0 ? 0 : ~uint64_t{0} >> std::max(64 - count, 0); }

// A row is 64 points along x. It is named by its first point.
class Lattice {
 public:
  static constexpr int side = 64;  // points along a brick
  static constexpr int brick_rows = side * side;

  struct Brick {
    std::vector<uint64_t> rows;  // y fastest; empty where all are `fill`
    uint64_t fill = 0;

    uint64_t row(int number) const { return rows.empty() ? fill : rows[number]; }
    void expand() { rows.resize(brick_rows, fill); }
    // Frees the rows if all points are alike.
    void compact();
  };

  // The 64 cubes whose first corners are a row.
  struct CubeRow {
    glm::ivec3 start;
    std::array<uint64_t, 8> corners;    // (x, y, z) is number x + 2 y + 4 z
    std::array<uint64_t, 3> crossings;  // by axis: where the first corner differs from the next
    uint64_t crossed;                   // where the corners are not all alike
  };

  // Its points cover `voxels`, with `its_fineness` steps from one voxel to the next.
  Lattice(const Region& voxels, int its_fineness);

  Region region;
  int fineness;
  glm::ivec3 points;
  glm::ivec3 counts;  // of bricks
  std::vector<Brick> bricks;

  glm::dvec3 voxel_of(glm::ivec3 point) const {
    return glm::dvec3(region.low) + glm::dvec3(point) / static_cast<double>(fineness);
  }
  size_t brick_of(glm::ivec3 point) const {
    return (static_cast<size_t>(point.z >> 6) * counts.y + (point.y >> 6)) * counts.x + (point.x >> 6);
  }
  static int row_number(glm::ivec3 point) { return (point.z & 63) * side + (point.y & 63); }

  // `visit(start)` for each row of a brick that lies in the lattice, in order.
  template <typename Visit>
  void for_each_row(size_t brick, const Visit& visit) const {
    const glm::ivec3 low = place_in(counts, brick) * side, high = glm::min(low + side, points);
    for (int z = low.z; z < high.z; ++z) {
      for (int y = low.y; y < high.y; ++y) visit(glm::ivec3(low.x, y, z));
    }
  }

  bool is_solid(glm::ivec3 point) const {
    return (bricks[brick_of(point)].row(row_number(point)) >> (point.x & 63) & 1) != 0;
  }
  // In order, the rows of a brick whose cubes hold some surface. Past the lattice's ends, its last points go on.
  void for_each_crossed_row(size_t brick, const std::function<void(const CubeRow&)>& visit) const;
  // It may stop once it has found `enough`.
  size_t count_crossings(size_t enough) const;

  // `cuts` are in voxels.
  void cut(const Cuts& cuts);

 private:
  bool may_be_crossed(size_t brick) const;
};

}  // namespace splinecast
