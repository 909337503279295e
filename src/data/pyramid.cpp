#include "data/pyramid.h"

#include <glm/glm.hpp>
#include <optional>
#include <set>

#include "data/tiling.h"
#include "platform/parallel.h"

namespace splinecast {
namespace {

// Large enough that the cost of a read is in its bytes, and small enough that the cache holds many.
glm::ivec3 tile_for(const GridInfo& grid, glm::ivec3 chunk, size_t capacity) {
  const size_t samples = std::clamp<size_t>(capacity / 256, 4 << 10, 256 << 10) / width_of(grid.type);
  glm::ivec3 tile = glm::max(chunk, 1);
  while (2 * voxel_count(tile) <= samples) {
    const int axis = std::min({0, 1, 2}, [&](int a, int b) {
      return std::pair(tile[a] >= grid.dims[a], tile[a]) < std::pair(tile[b] >= grid.dims[b], tile[b]);
    });
    if (tile[axis] >= grid.dims[axis]) break;
    tile[axis] *= 2;
  }
  return tile;
}

// A region put together from compact tiles. It stays one voxel for as long as it can. Threads may share it.
class Mosaic {
 public:
  explicit Mosaic(const Region& region) : region_(region) {}

  void add(const Region& tile, const Block& voxels) {
    std::unique_lock lock(mutex_);
    if (voxels.size() == 1 && !even_) even_ = voxels;
    if (voxels.size() == 1 && voxels.bytes == even_->bytes) return even_tiles_.push_back(within(tile));
    if (!whole_) whole_.emplace(region_.count(), voxels.type, voxels.scale);
    lock.unlock();
    voxels.size() == 1 ? whole_->fill(within(tile), voxels) : whole_->paste(voxels, within(tile).low);
  }

  Block compact() && {
    if (!whole_) return std::move(*even_);
    for (const Region& tile : even_tiles_) whole_->fill(tile, *even_);
    return std::move(*whole_);
  }

 private:
  Region within(const Region& tile) const { return {tile.low - region_.low, tile.high - region_.low}; }

  Region region_;
  std::mutex mutex_;
  std::optional<Block> even_, whole_;
  std::vector<Region> even_tiles_;  // which have the value of `even_`
};

Block compacted(Block block) {
  if (block.is_even()) return block.cropped({.high = glm::ivec3(1)});
  return block;
}

}  // namespace

Pyramid::Pyramid(const GridInfo& grid, std::shared_ptr<VolumeSource> source, int frame,
                 std::shared_ptr<const Volume> preview, int preview_level)
    : levels_(all_levels(grid)),
      type_(grid.type),
      scale_(grid.scale),
      missing_(grid.missing),
      source_(std::move(source)),
      frame_(frame),
      stored_levels_(1 + static_cast<int>(grid.coarse_levels.size())),
      held_(std::move(preview)),
      held_level_(preview_level),
      tile_(tile_for(grid, grid.chunk, cache_->capacity())) {
  if (held_) levels_.resize(held_level_ + 1);
}

Pyramid::Pyramid(std::shared_ptr<const Volume> volume)
    : levels_(all_levels({.dims = volume->dims, .world_from_voxel = volume->world_from_voxel})),
      type_(volume->type),
      scale_(volume->scale),
      missing_(volume->missing),
      held_(std::move(volume)),
      tile_(tile_for(*held_, glm::ivec3(1), cache_->capacity())) {}

Block Pyramid::read(int level, const Region& region, Reduction reduction, const Progress& progress, int threads) const {
  Block compact = read_compact(level, region, reduction, progress, threads);
  if (compact.dims == region.count()) return compact;
  Block block(region.count(), type_, scale_);
  block.fill({.high = block.dims}, compact);
  return block;
}

Block Pyramid::read_compact(int level, const Region& region, Reduction reduction, const Progress& progress,
                            int threads) const {
  if (held_ && level == held_level_) return compacted(held_->voxels.cropped(region));
  const int halvings = std::max(level + 1 - stored_levels_, 0);
  Mosaic mosaic(region);
  const Tiling tiles(region, tile_, levels_.at(level).dims);
  const auto key_of = [&](const Region& tile) {
    return BlockCache::Key{this,
                           {level, halvings > 0 ? static_cast<int>(reduction) : 0, tile.low.z, tile.low.y, tile.low.x}};
  };
  const auto take = [&](const Region& tile, const Progress& step) {
    // Each halving has cost eight times the reads. Twice that keeps a level until the pass that builds it is over.
    const BlockCache::Shared found = cache_->find_or_make(key_of(tile), std::exp2(4 * std::min(halvings, 6)), [&] {
      if (halvings > 0) return compacted(build(level, tile, reduction, step));
      // A source for one thread may not survive a cancelled read.
      return compacted(source_->read_level(level, frame_, tile, source_->is_concurrent() ? step : Progress()));
    });
    if (found) mosaic.add(tile, *found);
    return found != nullptr;
  };

  // Tiles that other threads are making come last, so that readers of one region share its work.
  std::vector<char> taken(tiles.size());
  const auto take_or_leave = [&](size_t i, const Progress& step) { taken[i] = take(tiles[i], step) ? 1 : 0; };
  parallel_parts(tiles.size(), progress, take_or_leave, threads);
  for (size_t i = 0; i < tiles.size(); ++i) {
    for (; !taken[i]; take_or_leave(i, progress.part(1, 1))) {
      progress(1);
      cache_->wait_for(key_of(tiles[i]));
    }
  }
  return std::move(mosaic).compact();
}

// A finer tile at a time, so that a deep recursion holds little.
Block Pyramid::build(int level, const Region& region, Reduction reduction, const Progress& progress) const {
  const glm::ivec3 fine_dims = levels_[level - 1].dims;
  const glm::ivec3 factors = 1 + glm::ivec3(glm::lessThan(levels_[level].dims, fine_dims));
  Block block(region.count(), type_, scale_);
  const Tiling pieces(block.dims, (tile_ + factors - 1) / factors);
  const auto build_piece = [&](size_t i, const Progress& step) {
    const Region piece = pieces[i];
    const Region under{(region.low + piece.low) * factors, glm::min((region.low + piece.high) * factors, fine_dims)};
    const Block fine = read_compact(level - 1, under, reduction, step);
    fine.size() == 1 ? block.fill(piece, fine) : block.paste(halved(fine, factors, reduction, missing_), piece.low);
  };
  parallel_parts(pieces.size(), progress, build_piece, 1);
  return block;
}

const std::vector<Exact>& Pyramid::labels() const {
  const std::scoped_lock lock(finding_labels_);
  if (labels_) return *labels_;
  const Tiling tiles(levels_[0].dims, tile_);
  std::set<Exact> all;
  std::mutex adding;
  std::atomic<bool> whole = true;
  parallel_for(tiles.size(), 1, [&](size_t i, size_t /*end*/) {
    if (!whole) return;
    const Block block = read_compact(0, tiles[i], Reduction::commonest, {});
    const VoxelView voxels = view_of(block, missing_);
    const std::vector<Exact> found = distinct_labels(voxels);
    if (found.empty() && measure(voxels).missing < block.size()) whole = false;
    const std::scoped_lock turn(adding);
    all.insert(found.begin(), found.end());
  });
  return labels_.emplace(whole ? all.begin() : all.end(), all.end());
}

std::shared_ptr<const Pyramid> pyramid_of(const std::shared_ptr<const Volume>& volume) {
  return volume->is_streamed() ? volume->pyramid : std::make_shared<const Pyramid>(volume);
}

}  // namespace splinecast
