#pragma once

#include "data/block_cache.h"
#include "data/halving.h"
#include "data/volume.h"

namespace splinecast {

// Any region of one frame at any resolution, in bounded memory. Threads may share it.
class Pyramid {
 public:
  // Over a frame of `source`, whose meaning `grid` has. It has all_levels(grid), or with a preview, the first
  // `preview_level` of them and then that.
  Pyramid(const GridInfo& grid, std::shared_ptr<VolumeSource> source, int frame,
          std::shared_ptr<const Volume> preview = nullptr, int preview_level = 0);
  // Over voxels in memory. All its coarse levels are built.
  explicit Pyramid(std::shared_ptr<const Volume> volume);
  Pyramid(const Pyramid&) = delete;
  Pyramid& operator=(const Pyramid&) = delete;
  ~Pyramid() { cache_->forget(this); }

  // Finest first: those that the file holds, then those that are built when they are read. For a streamed volume the
  // last is its preview, which is read at once but may be a mere subsample.
  const std::vector<Level>& levels() const { return levels_; }
  // `region` lies within the level. The block has the volume's type and scale. `reduction` plays no part for a level
  // that the file holds. `progress` is called often, so that it can cancel. `threads` is 0 for one per core.
  Block read(int level, const Region& region, Reduction reduction, const Progress& progress, int threads = 1) const;
  // The same, but it may give just one voxel where all are alike, as they are in most of a sparse store.
  Block read_compact(int level, const Region& region, Reduction reduction, const Progress& progress,
                     int threads = 1) const;

  // As distinct_labels. The first call reads the whole finest level.
  const std::vector<Exact>& labels() const;

 private:
  Block build(int level, const Region& region, Reduction reduction, const Progress& progress) const;

  std::vector<Level> levels_;
  ScalarType type_;
  Scale scale_;
  std::vector<Interval> missing_;
  std::shared_ptr<VolumeSource> source_;  // null for voxels in memory
  int frame_ = 0;
  int stored_levels_ = 1;
  std::shared_ptr<const Volume> held_;  // the one level that is whole in memory, if any
  int held_level_ = 0;
  std::shared_ptr<BlockCache> cache_ = BlockCache::shared();
  glm::ivec3 tile_;  // what is read or built at once, at every level: a whole number of chunks

  mutable std::mutex finding_labels_;
  mutable std::optional<std::vector<Exact>> labels_;
};

// The volume's own, or else one over its voxels in memory.
std::shared_ptr<const Pyramid> pyramid_of(const std::shared_ptr<const Volume>& volume);

}  // namespace splinecast
