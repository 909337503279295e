#pragma once

#include "data/block_cache.h"
#include "spline/block_sampler.h"

namespace splinecast {

// The coefficients of a streamed volume, made a block at a time as they are asked for, all in one coding. Threads may
// share it. The sampler must outlive it.
class BlockSpline {
 public:
  static constexpr int block_cells = 32;
  static constexpr int block_taps = block_cells + 3;  // along a side

  // One thread's way to the coefficients. It holds the block that it last used. They always carry marks.
  class Cursor {
   public:
    explicit Cursor(const BlockSpline* spline) : spline_(spline) {}
    // Cells run from -1.
    const float* first_tap(glm::ivec3 cell);

   private:
    const BlockSpline* spline_;
    glm::ivec3 place_{-1};
    BlockCache::Shared block_;
  };

  explicit BlockSpline(const BlockSampler& sampler);
  BlockSpline(const BlockSpline&) = delete;
  BlockSpline& operator=(const BlockSpline&) = delete;
  ~BlockSpline() { cache_->forget(this); }

  const GridGeometry& geometry() const { return geometry_; }
  Filter filter() const { return sampler_->filter(); }

 private:
  Block make_block(glm::ivec3 place) const;

  const BlockSampler* sampler_;
  GridGeometry geometry_;
  std::shared_ptr<BlockCache> cache_;
};

}  // namespace splinecast
