#pragma once

#include <vector>

#include "spline/grid_geometry.h"
#include "spline/points.h"
#include "spline/spline_grid.h"

namespace splinecast {

// A volume's field on the CPU, from the kernels' own source. It needs no driver, does not keep the Volume, and may be
// sampled from several threads at once.
class CpuSampler {
 public:
  CpuSampler(const Volume& volume, Filter filter, Edges edges);
  CpuSampler(const SampleRows& samples, const GridGeometry& geometry, Filter filter);

  // Batches are several times faster for each point.
  Sample at(glm::dvec3 point, Coordinates coordinates = Coordinates::world) const;
  // `threads` is a limit; 0 for one per core.
  std::vector<Sample> sample(std::span<const glm::dvec3> points, Coordinates coordinates = Coordinates::world,
                             int threads = 0) const;
  // Returns how many points lay outside the box.
  size_t sample(const Points& points, const SampleSink& sink, int threads = 0) const;

  const GridGeometry& geometry() const { return geometry_; }
  const SplineGrid& grid() const { return grid_; }
  Filter filter() const { return filter_; }

 private:
  CpuSampler(const GridView& grid, Filter filter) : CpuSampler(grid.samples, grid.geometry, filter) {}

  GridGeometry geometry_;
  Filter filter_;
  SplineGrid grid_;
};

}  // namespace splinecast
