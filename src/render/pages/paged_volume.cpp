#include "render/pages/paged_volume.h"

#include <algorithm>

#include "data/meaning.h"

namespace splinecast {
namespace {

constexpr size_t small_level_voxels = size_t{1} << 24;

// Cells run from -1 to n - 1.
glm::ivec3 groups_of(const Level& level) { return level.dims / (PAGE_CELLS * GROUP_PAGES) + 1; }

}  // namespace

glm::ivec3 PagedGrid::first_cell(size_t entry, int page) const {
  return (place_in(groups, entry - first_entry) * GROUP_PAGES + place_in(glm::ivec3(GROUP_PAGES), page)) * PAGE_CELLS -
         1;
}

PagedVolume::PagedVolume(const std::shared_ptr<const Volume>& volume, Filter filter, Edges edges, size_t first_entry)
    : CodedVolume(volume, filter, edges), pyramid_(pyramid_of(volume)) {
  const std::vector<Level>& levels = pyramid_->levels();
  const glm::bvec3 periodic(edges[0] == Edge::periodic, edges[1] == Edge::periodic, edges[2] == Edge::periodic);
  const bool labels = is_categorical(volume->quantity);
  for (size_t number = 0; number < levels.size(); ++number) {
    const Level level = with_whole_periods(levels[number], volume->dims, periodic);
    const bool stored = number == 0 || (volume->is_streamed() && number <= volume->coarse_levels.size());
    const bool subsample = !stored && volume->is_streamed() && number + 1 == levels.size();
    std::vector reductions{labels ? Reduction::commonest : Reduction::mean};
    if (number == 0 ? volume->build_named_level != nullptr : !stored && !subsample)
      reductions.insert(reductions.end(), {Reduction::maximum, Reduction::minimum});
    for (const Reduction reduction : reductions) {
      grids_.push_back({static_cast<int>(number), reduction, level, groups_of(level), first_entry});
      first_entry = end_entry();
    }
    if (number > 0 && !subsample) {
      // An axis that is as fine as it can be loses nothing.
      const glm::dvec3 voxel = volume->spacing() * level.scale * glm::step(1.01, level.scale);
      level_pixels_.push_back(std::max({voxel.x, voxel.y, voxel.z}));
    }
    if (!volume->is_streamed() && voxel_count(level.dims) <= small_level_voxels) break;
  }
}

size_t PagedVolume::pages_for(glm::ivec3 dims) { return voxel_count(dims / PAGE_CELLS + 1); }

size_t PagedVolume::entries_for(const std::shared_ptr<const Volume>& volume) {
  const auto pyramid = pyramid_of(volume);
  size_t entries = 0;
  for (const Level& level : pyramid->levels())
    entries += (entries == 0 && !volume->build_named_level ? 1 : 3) * voxel_count(groups_of(level));
  return entries;
}

const PagedGrid& PagedVolume::grid(int level, Mode mode) const {
  const auto first = std::ranges::find(grids_, level, &PagedGrid::number);
  const bool has_extremes = first + 1 != grids_.end() && first[1].number == level;
  return first[!has_extremes ? 0 : mode == Mode::mip ? 1 : mode == Mode::minip ? 2 : 0];
}

Block PagedVolume::read(const PagedGrid& grid, const Region& region, const Progress& progress) const {
  if (grid.number == 0 && grid.reduction >= Reduction::maximum)
    return volume().build_named_level(volume().frame, region, grid.reduction, progress);
  return pyramid_->read_compact(grid.number, region, grid.reduction, progress);
}

int PagedVolume::level_for(double pixel) const {
  const auto coarser = std::ranges::find_if(level_pixels_, [&](double least) { return least > pixel * (1 + 1e-9); });
  return static_cast<int>(coarser - level_pixels_.begin());
}

}  // namespace splinecast
