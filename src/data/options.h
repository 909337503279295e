// How a grid becomes a field, and where it is sampled.
#pragma once

#include <array>
#include <string>

#include "base/names.h"

namespace splinecast {

// The values of Filter, Fetch and Edge are those of kernels/core/choices.h.
// `automatic` is resolved when a volume is opened.
enum class Filter { automatic, cubic, log_cubic, catmull_rom, bspline, quintic, linear, nearest };
SPLINECAST_NAMES(Filter, "auto", "cubic", "log-cubic", "catmull-rom", "bspline", "quintic", "linear", "nearest")
inline bool is_prefiltered(Filter filter) {
  return filter == Filter::cubic || filter == Filter::log_cubic || filter == Filter::quintic;
}

// Of a field's coefficients and arithmetic.
enum class Precision { float32, float64 };
SPLINECAST_NAMES(Precision, "float", "double")

// `row_texture` has no name: it is how pictures store `texture` where there is room, with four neighbours to a texel.
enum class Fetch { automatic, hardware, texture, buffer, packed, row_texture };
SPLINECAST_NAMES(Fetch, "auto", "hardware", "texture", "buffer", "packed")
inline bool is_textured(Fetch fetch) {
  return fetch == Fetch::hardware || fetch == Fetch::texture || fetch == Fetch::row_texture;
}

// `wall` is `reflect` in pictures and resampling, since `natural` extrapolates noise. In measurements and for particles
// it is `natural`, so that forces stay true up to the wall.
enum class Edge { natural, periodic, mirror, reflect, wall };
SPLINECAST_NAMES(Edge, "natural", "periodic", "mirror", "reflect", "wall")
using Edges = std::array<Edge, 3>;  // by the grid's axes
inline Edges default_edges(bool periodic) {
  const Edge edge = periodic ? Edge::periodic : Edge::wall;
  return {edge, edge, edge};
}
inline Edges with_walls_as(Edge meant, Edges edges) {
  for (Edge& edge : edges) edge = edge == Edge::wall ? meant : edge;
  return edges;
}
inline std::array<std::string_view, 3> edge_names(Edges edges) {
  return {name(edges[0]), name(edges[1]), name(edges[2])};
}

enum class BackendChoice { automatic, gl, cl, cpu };
SPLINECAST_NAMES(BackendChoice, "auto", "gl", "cl", "cpu")

// `none` is an outcome, not a choice: only one of the two APIs is in use.
enum class Sharing { automatic, gl, external, copy, none };
SPLINECAST_NAMES(Sharing, "auto", "gl", "external", "copy", "none")

// Where and how the work is done, as against what is drawn or sampled.
struct DeviceSettings {
  BackendChoice backend = BackendChoice::automatic;
  Fetch fetch = Fetch::automatic;
  std::string name;  // index or part of a name; empty for the best
  Sharing sharing = Sharing::automatic;
  size_t max_memory = 0;  // bytes on the device; 0 for what it has

  bool operator==(const DeviceSettings&) const = default;
};

struct FieldOptions {
  Filter filter = Filter::cubic;
  Edges edges{};
  DeviceSettings device;
  Precision precision = Precision::float32;
};

// Whether the options leave the CPU no part.
inline bool needs_device(const FieldOptions& options) {
  if (options.device.backend != BackendChoice::automatic) return options.device.backend != BackendChoice::cpu;
  return !options.device.name.empty() ||
         (options.device.fetch != Fetch::automatic && options.device.fetch != Fetch::buffer);
}

}  // namespace splinecast
