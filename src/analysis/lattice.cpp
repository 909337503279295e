#include "analysis/lattice.h"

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

bool Lattice::may_be_crossed(size_t brick) const {
  for (size_t i = 0; i < 8; ++i) {
    const Brick& other =
        bricks[brick_of(glm::min(place_in(counts, brick) + place_in({2, 2, 2}, i), counts - 1) * side)];
    if (!other.rows.empty() || other.fill != bricks[brick].fill) return true;
  }
  return false;
}

void Lattice::for_each_crossed_row(size_t brick, const std::function<void(const CubeRow&)>& visit) const {
  if (!may_be_crossed(brick)) return;
  const glm::ivec3 low = place_in(counts, brick) * side, count = glm::min(points - low, side);
  const uint64_t within = low_bits(count.x), has_next = low_bits(points.x - low.x - 1);
  // Each row of a plane, and the same from its second point on.
  using Plane = std::array<std::array<uint64_t, 2>, side + 1>;
  const auto plane_at = [&](int z) {
    Plane plane{};
    for (int y = 0; y <= count.y; ++y) {
      const glm::ivec3 start = glm::min(low + glm::ivec3(0, y, z), points - 1);
      const Brick* own = &bricks[brick_of(start)];
      const uint64_t row = own->row(row_number(start)) & within,
                     beyond = has_next >> 63 != 0 ? own[1].row(row_number(start)) : 0;
      plane[y] = {row, ((row >> 1 | beyond << 63) & has_next) | (row & ~has_next)};
    }
    return plane;
  };
  Plane upper = plane_at(0);
  for (int z = 0; z < count.z; ++z) {
    const Plane lower = std::exchange(upper, plane_at(z + 1));
    for (int y = 0; y < count.y; ++y) {
      const std::array corners{lower[y][0], lower[y][1], lower[y + 1][0], lower[y + 1][1],
                               upper[y][0], upper[y][1], upper[y + 1][0], upper[y + 1][1]};
      uint64_t crossed = 0;
      for (const uint64_t corner : corners) crossed |= corner ^ corners[0];
      if (crossed != 0)
        visit({low + glm::ivec3(0, y, z),
               corners,
               {corners[0] ^ corners[1], corners[0] ^ corners[2], corners[0] ^ corners[4]},
               crossed});
    }
  }
}

size_t Lattice::count_crossings(size_t enough) const {
  size_t count = 0;
  for (size_t brick = 0; brick < bricks.size() && count < enough; ++brick) {
    for_each_crossed_row(brick, [&](const CubeRow& row) {
      for (const uint64_t along : row.crossings) count += count_bits(along);
    });
  }
  return count;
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
