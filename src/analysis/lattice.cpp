#include "analysis/lattice.h"

#include <atomic>
#include <glm/glm.hpp>

#include "base/error.h"
#include "platform/host_memory.h"
#include "platform/parallel.h"

namespace splinecast {
namespace {

// Of a row whose first point is `voxel`, and whose points are `step` apart.
uint64_t kept_by(glm::dvec4 plane, glm::dvec3 voxel, double step) {
  const double margin = plane.w - glm::dot(glm::dvec3(plane), voxel);
  if (plane.x == 0) return margin >= 0 ? ~uint64_t{0} : 0;
  const double crossing = std::clamp(margin / (plane.x * step), -1.0, 64.0);
  return plane.x > 0 ? low_bits(static_cast<int>(std::floor(crossing)) + 1)
                     : ~low_bits(static_cast<int>(std::ceil(crossing)));
}

}  // namespace

void Lattice::Brick::compact() {
  if (rows.empty() || (rows[0] != 0 && ~rows[0] != 0) || std::ranges::count(rows, rows[0]) < brick_rows) return;
  fill = rows[0];
  rows = std::vector<uint64_t>();
}

Lattice::Lattice(const Region& voxels, int its_fineness)
    : region(voxels),
      fineness(its_fineness),
      points((voxels.count() - 1) * fineness + 1),
      counts((points - 1) / side + 1) {
  if (voxel_count(counts) > host_memory_bytes() / 256)
    throw Error("the volume is too large for a mesh: give --crop, or a coarser --level", Error::Kind::out_of_memory);
  bricks.resize(voxel_count(counts));
}

std::array<uint64_t, 3> Lattice::crossings(glm::ivec3 start) const {
  const uint64_t own = row(start), within = low_bits(points.x - start.x);
  return {(own ^ next_along(start)) & low_bits(points.x - start.x - 1),
          start.y + 1 < points.y ? (own ^ row(start + glm::ivec3(0, 1, 0))) & within : 0,
          start.z + 1 < points.z ? (own ^ row(start + glm::ivec3(0, 0, 1))) & within : 0};
}

bool Lattice::may_be_crossed(size_t brick) const {
  for (size_t i = 0; i < 8; ++i) {
    const Brick& other =
        bricks[brick_of(glm::min(place_in(counts, brick) + place_in({2, 2, 2}, i), counts - 1) * side)];
    if (!other.rows.empty() || other.fill != bricks[brick].fill) return true;
  }
  return false;
}

size_t Lattice::count_crossings(size_t enough) const {
  std::atomic<size_t> all = 0;
  parallel_for(bricks.size(), 1, [&](size_t brick, size_t /*end*/) {
    if (all >= enough || !may_be_crossed(brick)) return;
    size_t own = 0;
    for_each_row(brick, [&](glm::ivec3 start) {
      for (const uint64_t along : crossings(start)) own += along == 0 ? 0 : std::popcount(along);
    });
    all += own;
  });
  return all;
}

void Lattice::cut(const Cuts& cuts) {
  parallel_for(bricks.size(), 1, [&](size_t number, size_t /*end*/) {
    Brick& brick = bricks[number];
    if (brick.rows.empty() && brick.fill == 0) return;
    const glm::ivec3 low = place_in(counts, number) * side;
    const Cuts near = cuts.within(voxel_of(low), voxel_of(low + side - 1));
    if (near.planes.empty() && near.corner.empty()) return;
    brick.expand();
    for (int row = 0; row < brick_rows; ++row) {
      if (brick.rows[row] == 0) continue;
      const glm::dvec3 voxel = voxel_of(low + glm::ivec3(0, row % side, row / side));
      uint64_t kept = near.corner.empty() ? ~uint64_t{0} : 0;
      for (const glm::dvec4& plane : near.corner) kept |= kept_by(plane, voxel, 1.0 / fineness);
      for (const glm::dvec4& plane : near.planes) kept &= kept_by(plane, voxel, 1.0 / fineness);
      brick.rows[row] &= kept;
    }
    brick.compact();
  });
}

}  // namespace splinecast
