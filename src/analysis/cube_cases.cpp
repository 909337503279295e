#include "analysis/cube_cases.h"

#include <glm/glm.hpp>
#include <map>
#include <span>

namespace splinecast {
namespace {

// An edge's code is the number of its lower corner, times 3, plus its axis.
int edge_between(int a, int b) { return 3 * (a & b) + ((a ^ b) >> 1); }
CubeEdge edge_of(int code) { return {{code / 3 & 1, code / 6 & 1, code / 12}, code % 3}; }

// From each crossed edge to the next, round the surface's rim. On each face, the rim cuts off every run of corners
// that are in the solid, so two that are opposite stay apart.
std::map<int, int> rim_of(int corners) {
  std::map<int, int> next;
  for (int face = 0; face < 6; ++face) {
    const int axis = face / 2, base = face % 2 << axis;
    const int u = 1 << (axis + 2 - face % 2) % 3, v = 1 << (axis + 1 + face % 2) % 3;
    // Anticlockwise, as seen from outside the cube.
    const auto corner = [&](int i) { return base + std::array{0, u, u + v, v}[i % 4]; };
    const auto is_solid = [&](int i) { return (corners >> corner(i) & 1) != 0; };
    for (int first = 1; first <= 4; ++first) {
      if (!is_solid(first) || is_solid(first - 1)) continue;
      int last = first;
      while (is_solid(last + 1)) ++last;
      next[edge_between(corner(first - 1), corner(first))] = edge_between(corner(last), corner(last + 1));
    }
  }
  return next;
}

// Short diagonals are best. One that lay in a face could meet the next cube's, and four triangles would share it.
double diagonal_cost(const CubeEdge& a, const CubeEdge& b) {
  for (int axis = 0; axis < 3; ++axis) {
    if (axis != a.axis && axis != b.axis && a.from[axis] == b.from[axis]) return 1e3;
  }
  return glm::distance(glm::dvec3(a.from) + glm::dmat3(0.5)[a.axis], glm::dvec3(b.from) + glm::dmat3(0.5)[b.axis]);
}

struct Triangulation {
  double cost = 0;
  std::vector<glm::ivec3> triangles;
};

// Of the polygon through the edges from `first` to `last`.
Triangulation best_triangulation(std::span<const CubeEdge> edges, int first, int last) {
  if (last - first < 2) return {};
  Triangulation best{HUGE_VAL};
  for (int apex = first + 1; apex < last; ++apex) {
    Triangulation tried{0, {{first, apex, last}}};
    for (const auto& [from, to] : {std::pair(first, apex), {apex, last}}) {
      if (to - from < 2) continue;
      const Triangulation part = best_triangulation(edges, from, to);
      tried.cost += part.cost + diagonal_cost(edges[from], edges[to]);
      tried.triangles.insert(tried.triangles.end(), part.triangles.begin(), part.triangles.end());
    }
    if (tried.cost < best.cost) best = tried;
  }
  return best;
}

CubeCase case_of(int corners) {
  CubeCase made;
  for (std::map<int, int> next = rim_of(corners); !next.empty();) {
    const auto first = static_cast<int>(made.edges.size());
    for (int code = next.begin()->first; next.contains(code); code = next.extract(code).mapped())
      made.edges.push_back(edge_of(code));
    const Triangulation loop = best_triangulation(made.edges, first, static_cast<int>(made.edges.size()) - 1);
    made.triangles.insert(made.triangles.end(), loop.triangles.begin(), loop.triangles.end());
  }
  return made;
}

}  // namespace

const std::array<CubeCase, 256>& cube_cases() {
  static const auto cases = [] {
    std::array<CubeCase, 256> all;
    for (int corners = 0; corners < 256; ++corners) all[corners] = case_of(corners);
    return all;
  }();
  return cases;
}

}  // namespace splinecast
