#include "analysis/marching_cubes.h"

#include <cfloat>
#include <climits>
#include <utility>

#include "analysis/cube_cases.h"
#include "base/error.h"
#include "platform/host_memory.h"
#include "platform/parallel.h"
#include "platform/per_thread.h"

namespace splinecast {
namespace {

// The search along one edge, from its solid end at t = 0 to the other at 1.
struct EdgeSearch {
  glm::dvec3 from, step;  // in voxels
  size_t vertex = 0;
  double low = 0, high = 1, t = 0.5;
  const glm::dvec4* cut = nullptr;  // that it meets at `high`, until the surface is found before that
  int steps = 0;

  glm::dvec3 at(double share) const { return from + step * share; }

  void stop_at_cuts(const Cuts& cuts) {
    // Where it passes beyond a plane: 0 if it starts there, and above 1 if it ends within.
    const auto leaving = [&](const glm::dvec4& plane) {
      const double start = plane.w - glm::dot(glm::dvec3(plane), from), end = start - glm::dot(glm::dvec3(plane), step);
      return end >= 0 ? 2 : start < 0 ? 0 : start / (start - end);
    };
    const auto stop_at = [&](const glm::dvec4& plane) {
      if (leaving(plane) > high) return;
      t = high = leaving(plane);
      cut = &plane;
    };
    std::ranges::for_each(cuts.planes, stop_at);
    if (!cuts.corner.empty()) stop_at(*std::ranges::max_element(cuts.corner, {}, leaving));
  }

  // Newton's method, or bisection where that would leave the bracket. True once t is found.
  bool advance(double margin, double slope) {
    constexpr double tolerance = 1e-3;  // of a step, whose own error is about its square
    if (cut != nullptr && margin >= 0) return true;
    cut = nullptr;
    (margin >= 0 ? low : high) = t;
    const double next = t - margin / slope;
    const bool is_found = margin == 0 || std::abs(next - t) < tolerance;
    if (margin != 0) t = is_found || (next > low && next < high) ? next : (low + high) / 2;
    return is_found || high - low < tolerance / 30 || ++steps == 50;
  }
};

class CubeMarcher {
 public:
  CubeMarcher(const Solid& solid, const Lattice& lattice, const Cuts& cuts, Mesh& mesh)
      : solid_(solid),
        lattice_(lattice),
        cuts_(cuts),
        mesh_(mesh),
        axes_(solid.world_from_voxel),
        indices_(lattice.bricks.size()) {
    // Vertices keep so far from the lattice's points that no two become one as floats.
    const glm::dvec3 size = glm::max(glm::abs(world_of(lattice.region.low)), glm::abs(world_of(lattice.region.high)));
    const double step =
        std::min({glm::length(axes_[0]), glm::length(axes_[1]), glm::length(axes_[2])}) / lattice.fineness;
    least_share_ = std::max(4 * FLT_EPSILON * glm::length(size) / step, 1e-4);
    if (least_share_ > 0.25) fail("the volume lies too far from the origin for a mesh's floats; give --origin 0,0,0");
  }

  void march(const Progress& progress) {
    parallel_parts(indices_.size(), progress.part(0, 0.1),
                   [&](size_t brick, const Progress& /*step*/) { count(brick); });
    make_room();
    parallel_parts(indices_.size(), progress.part(0.1, 1), [&](size_t brick, const Progress& /*step*/) {
      if (indices_[brick].rows.empty()) return;
      place_vertices(indices_[brick]);
      join_vertices(indices_[brick]);
    });
  }

 private:
  // A row's vertices are numbered by axis, and then along the row.
  struct IndexedRow : Lattice::CubeRow {
    std::array<uint32_t, 3> first;  // within the brick
  };
  struct BrickIndex {
    std::vector<IndexedRow> rows;        // those with any surface
    std::vector<uint16_t> places;        // among those, by a row's number
    size_t vertices = 0, triangles = 0;  // how many it has, and after make_room, the number of its first
  };

  glm::dvec3 world_of(glm::dvec3 voxel) const { return solid_.world_from_voxel * glm::dvec4(voxel, 1); }

  const CubeCase& case_at(const Lattice::CubeRow& row, int x) const {
    uint64_t number = 0;
#pragma GCC unroll 8
    for (int i = 0; i < 8; ++i) number |= (row.corners[i] >> x & 1) << i;
    return cases_[number];
  }

  void count(size_t brick) {
    static const PerThread<std::vector<IndexedRow>> room;
    std::vector<IndexedRow>& rows = *room;
    rows.clear();
    BrickIndex index;
    lattice_.for_each_crossed_row(brick, [&](const Lattice::CubeRow& found) {
      index.places.resize(Lattice::brick_rows);
      index.places[Lattice::row_number(found.start)] = rows.size();
      IndexedRow& row = rows.emplace_back(IndexedRow{found});
      for (int axis = 0; axis < 3; ++axis)
        row.first[axis] = std::exchange(index.vertices, index.vertices + count_bits(row.crossings[axis]));
      for_each_bit(row.crossed, [&](int x) { index.triangles += case_at(row, x).triangles.size(); });
    });
    index.rows = rows;
    indices_[brick] = std::move(index);
  }

  void make_room() {
    size_t vertices = mesh_.vertices.size(), triangles = mesh_.triangles.size();
    for (BrickIndex& index : indices_) {
      vertices += std::exchange(index.vertices, vertices);
      triangles += std::exchange(index.triangles, triangles);
    }
    if (triangles > INT_MAX || vertices * sizeof(Mesh::Vertex) + triangles * sizeof(glm::uvec3) > host_memory_bytes()) {
      throw Error(
          fmt::format("a mesh of {} triangles is too large: give --crop or a coarser --level, or raise --host-memory",
                      triangles),
          Error::Kind::out_of_memory);
    }
    mesh_.vertices.resize(vertices);
    mesh_.triangles.resize(triangles);
  }

  void place_vertices(const BrickIndex& index) {
    constexpr size_t batch = 512;  // which stays in the cache
    Region points{index.rows[0].start + Lattice::side, index.rows[0].start - Lattice::side};
    for (const IndexedRow& row : index.rows) {
      points.low = glm::min(points.low, row.start + glm::ivec3(std::countr_zero(row.crossed), 0, 0));
      points.high = glm::max(points.high, row.start + glm::ivec3(std::bit_width(row.crossed), 1, 1));
    }
    const glm::dvec3 low = lattice_.voxel_of(points.low), high = lattice_.voxel_of(points.high);
    const Cuts near = cuts_.within(low, high);
    Solid::Patch patch = solid_.patch(low, high);

    std::vector<EdgeSearch> searches;
    size_t vertex = index.vertices;
    for (const IndexedRow& row : index.rows) {
      for (int axis = 0; axis < 3; ++axis) {
        const glm::dvec3 step = glm::dmat3(1.0 / lattice_.fineness)[axis];
        for_each_bit(row.crossings[axis], [&](int x) {
          const glm::dvec3 voxel = lattice_.voxel_of(row.start + glm::ivec3(x, 0, 0));
          const bool starts_solid = (row.corners[0] >> x & 1) != 0;
          searches.push_back({starts_solid ? voxel : voxel + step, starts_solid ? step : -step, vertex++});
          searches.back().stop_at_cuts(near);
        });
      }
      while (searches.size() >= batch) advance(searches, patch);
    }
    while (!searches.empty()) advance(searches, patch);
  }

  // One step of each. Those that end are removed.
  void advance(std::vector<EdgeSearch>& searches, Solid::Patch& patch) {
    patch.sample(searches.size(), [&](size_t i) { return searches[i].at(searches[i].t); });
    size_t left = 0;
    for (size_t i = 0; i < searches.size(); ++i) {
      EdgeSearch& search = searches[i];
      if (search.advance(patch.margin(i), glm::dot(patch.gradient(i), axes_ * search.step))) {
        put_vertex(search, patch.gradient(i));
      } else {
        searches[left++] = search;
      }
    }
    searches.resize(left);
  }

  void put_vertex(const EdgeSearch& search, glm::dvec3 gradient) {
    glm::dvec3 outward = search.cut != nullptr ? glm::dvec3(*search.cut) * to_voxels_ : -gradient;
    // Where the field is flat, or ends at missing data.
    if (!std::isnormal(glm::length(outward))) outward = axes_ * search.step;
    mesh_.vertices[search.vertex] = {world_of(search.at(std::clamp(search.t, least_share_, 1 - least_share_))),
                                     glm::normalize(outward)};
  }

  uint32_t vertex_on(glm::ivec3 point, int axis) const {
    const BrickIndex& index = indices_[lattice_.brick_of(point)];
    const IndexedRow& row = index.rows[index.places[Lattice::row_number(point)]];
    return index.vertices + row.first[axis] + count_bits(row.crossings[axis] & low_bits(point.x & 63));
  }

  void join_vertices(const BrickIndex& index) {
    const bool is_mirrored = glm::determinant(axes_) < 0;
    glm::uvec3* next = mesh_.triangles.data() + index.triangles;
    for (const IndexedRow& row : index.rows) {
      for_each_bit(row.crossed, [&](int x) {
        const CubeCase& cube = case_at(row, x);
        uint32_t vertices[12];
        for (size_t i = 0; i < cube.edges.size(); ++i)
          vertices[i] = vertex_on(row.start + glm::ivec3(x, 0, 0) + cube.edges[i].from, cube.edges[i].axis);
        for (const glm::ivec3& own : cube.triangles)
          *next++ = {vertices[own.x], vertices[is_mirrored ? own.z : own.y], vertices[is_mirrored ? own.y : own.z]};
      });
    }
  }

  const Solid& solid_;
  const Lattice& lattice_;
  const Cuts& cuts_;
  Mesh& mesh_;
  const std::array<CubeCase, 256>& cases_ = cube_cases();
  glm::dmat3 axes_;
  glm::dmat3 to_voxels_ = glm::inverse(axes_);
  double least_share_ = 0;  // of an edge
  std::vector<BrickIndex> indices_;
};

}  // namespace

void march_cubes(const Solid& solid, const Lattice& lattice, const Cuts& cuts, Mesh& mesh, const Progress& progress) {
  CubeMarcher(solid, lattice, cuts, mesh).march(progress);
}

}  // namespace splinecast
