// The part of a volume that a surface encloses.
#pragma once

#include "analysis/lattice.h"
#include "spline/block_sampler.h"
#include "spline/cpu_sampler.h"

namespace splinecast {

class Solid {
 public:
  struct Rule {
    double level = 0.5;
    double sense = 1;                    // 1 for the values at or above the level, and -1 for those at or below it
    std::function<bool(Exact)> selects;  // of labels, whose mask then has the level; or null
  };

  // Its spline in some voxels.
  class Patch {
   public:
    // How far into the solid each point is: the value less the level, times the sense. NaN where data are missing.
    void sample(std::span<const glm::dvec3> voxels, std::vector<double>& margins,
                std::vector<glm::dvec3>& gradients) const;

   private:
    friend Solid;
    Patch(const Solid& solid, glm::ivec3 low, const GridView& grid)
        : solid_(solid), low_(low), sampler_(grid, solid.sampler_.filter()) {}

    const Solid& solid_;
    glm::ivec3 low_;
    CpuSampler sampler_;
  };

  // The volume must outlive it. Gradients are per unit of the world that `its_world_from_voxel` leads to.
  Solid(const Volume& volume, Filter filter, Edges edges, const glm::dmat4& its_world_from_voxel, Rule rule);

  // By the samples, of which those at the walls stand for what lies beyond.
  Lattice lattice(const Region& voxels, const Progress& progress) const;
  // By the spline, within a voxel or so of the surface of `coarse`.
  Lattice resampled(const Lattice& coarse, int fineness, const Progress& progress) const;
  // For the voxels from `low` to `high`.
  Patch patch(glm::dvec3 low, glm::dvec3 high) const;

  const glm::dmat4 world_from_voxel;

 private:
  struct Part {
    Volume held;  // unless the view is of the volume itself
    VoxelView view;
    Statistics statistics;
  };
  Part part_of(const Region& region) const;
  uint64_t solid_bits(const double* values) const;

  const Volume& volume_;
  BlockSampler sampler_;
  Rule rule_;
};

}  // namespace splinecast
