#pragma once

#include "data/pyramid.h"
#include "render/coded_volume.h"
#include "render/frame_params.h"
#include "scene/scene.h"

namespace splinecast {

// One level of a volume, with an entry of the page table for each of its groups of pages.
struct PagedGrid {
  int number = 0;  // of the level
  Reduction reduction = Reduction::mean;
  Level level;
  glm::ivec3 groups{0};
  size_t first_entry = 0;

  bool has_entry(size_t entry) const { return entry >= first_entry && entry < first_entry + voxel_count(groups); }
  // Of a page of the group that has `entry`.
  glm::ivec3 first_cell(size_t entry, int page) const;
};

// A volume whose pages are loaded as rays reach them.
class PagedVolume : public CodedVolume {
 public:
  // Its grids take entries of the page table from `first_entry` on.
  PagedVolume(const std::shared_ptr<const Volume>& volume, Filter filter, Edges edges, size_t first_entry);

  // Of the finest level.
  static size_t pages_for(glm::ivec3 dims);
  // Of all its grids.
  static size_t entries_for(const std::shared_ptr<const Volume>& volume);

  // As Pyramid::read_compact.
  Block read(const PagedGrid& grid, const Region& region, const Progress& progress) const;
  size_t end_entry() const { return grids_.back().first_entry + voxel_count(grids_.back().groups); }
  // The one that is small and quick to read.
  int last_level() const { return grids_.back().number; }
  // `mode` decides what a level that is built keeps of the finer ones.
  const PagedGrid& grid(int level, Mode mode) const;

  // The coarsest level whose voxels are no larger than `pixel`, in the volume's own unit.
  int level_for(double pixel) const;

 private:
  std::shared_ptr<const Pyramid> pyramid_;
  std::vector<PagedGrid> grids_;
  std::vector<double> level_pixels_;  // the least pixel for each level but the finest
};

}  // namespace splinecast
