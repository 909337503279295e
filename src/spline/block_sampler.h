#pragma once

#include "data/block_cache.h"
#include "spline/grid_geometry.h"
#include "spline/points.h"

namespace splinecast {

// A volume's field on the CPU, with no spline of the whole. Each call reads and prefilters only what lies around its
// points. Several threads may sample at once. The volume must outlive it.
class BlockSampler {
 public:
  BlockSampler(const Volume& volume, Filter filter, Edges edges, Precision precision = Precision::float32);

  // Returns how many points lay outside the box. `threads` is a limit; 0 for one per core.
  size_t sample(const Points& points, const SampleSink& sink, int threads = 0, const Progress& progress = {}) const;

  const GridGeometry& geometry() const { return geometry_; }
  Filter filter() const { return filter_; }
  Precision precision() const { return precision_; }
  const std::shared_ptr<BlockCache>& cache() const { return cache_; }

  // The samples that the spline in these cells depends on. They end at walls, and go on past a periodic grid's faces.
  Region surroundings(const Region& cells) const { return surroundings(cells, halo_); }
  Region surroundings(const Region& cells, int halo) const;
  Volume part_of(const Region& region) const;
  // One for all parts. Without a preview, the middle of the volume decides it.
  Coding shared_coding() const;

 private:
  struct Place {
    uint64_t block = 0;
    size_t point = 0;
  };

  glm::dvec3 voxel_of(const Points& points, size_t i) const;
  size_t sample_near(const Points& points, std::span<Place> places, const SampleSink& sink) const;

  const Volume& volume_;
  Filter filter_;
  Precision precision_;
  GridGeometry geometry_;
  int halo_;
  std::optional<Coding> coding_;                              // where all parts must share one
  std::shared_ptr<BlockCache> cache_ = BlockCache::shared();  // as --host-memory was when the volume was opened
};

}  // namespace splinecast
