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
    // At `voxel_at(i)`, for each i below `count`.
    template <typename Place>
    void sample(size_t count, const Place& voxel_at) {
      const glm::dvec3 walls = glm::dvec3(solid_.volume_.dims) - 0.5;
      places_.resize(count);
      values_.resize(count);
      gradients_.resize(count);
      for (size_t i = 0; i < count; ++i) places_[i] = glm::clamp(voxel_at(i), glm::dvec3(-0.5), walls) - low_;
      sampler_.sample(Points(places_, Coordinates::index), {.doubles = {values_.data(), gradients_.data()}}, 1);
    }
    // How far into the solid a sample is: its value less the level, times the sense. NaN where data are missing.
    double margin(size_t i) const { return solid_.rule_.sense * (values_[i] - solid_.rule_.level); }
    glm::dvec3 gradient(size_t i) const { return solid_.rule_.sense * gradients_[i]; }

   private:
    friend Solid;
    Patch(const Solid& solid, glm::ivec3 low, const GridView& grid)
        : solid_(solid), low_(low), sampler_(grid, solid.sampler_.filter()) {}

    const Solid& solid_;
    glm::dvec3 low_;
    CpuSampler sampler_;
    std::vector<glm::dvec3> places_, gradients_;
    std::vector<double> values_;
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
