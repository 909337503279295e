#pragma once

#include <variant>
#include <vector>

#include "spline/grid_geometry.h"
#include "spline/points.h"
#include "spline/spline_grid.h"

namespace splinecast {

// A volume's field on the CPU, from the kernels' own source. It needs no driver, does not keep the Volume, and may be
// sampled from several threads at once.
class CpuSampler {
 public:
  using AnyGrid = std::variant<SplineGridOf<float>, SplineGridOf<double>>;

  CpuSampler(const GridView& grid, Filter filter, Precision precision = Precision::float32);
  CpuSampler(const Volume& volume, Filter filter, Edges edges)
      : CpuSampler(view_of(volume, edges, coding_for(volume, filter)), filter) {}

  // These two are for one component. Batches are several times faster for each point.
  Sample at(glm::dvec3 point, Coordinates coordinates = Coordinates::world) const;
  std::vector<Sample> sample(std::span<const glm::dvec3> points, Coordinates coordinates = Coordinates::world,
                             int threads = 0) const;
  // Returns how many points lay outside the box. `threads` is a limit; 0 for one per core.
  size_t sample(const Points& points, const SampleSink& sink, int threads = 0) const;

  const GridGeometry& geometry() const { return geometry_; }
  const AnyGrid& any_grid() const { return grid_; }
  // Only of floats.
  const SplineGrid& grid() const { return std::get<SplineGrid>(grid_); }
  Filter filter() const { return filter_; }
  // Doubles do too.
  bool needs_jets() const { return geometry_.needs_jets(filter_) || grid_.index() != 0; }

 private:
  GridGeometry geometry_;
  Filter filter_;
  AnyGrid grid_;
};

}  // namespace splinecast
