#include "data/streaming.h"

#include <glm/ext/matrix_transform.hpp>

#include "data/meaning.h"
#include "data/preview.h"
#include "data/pyramid.h"
#include "platform/host_memory.h"

namespace splinecast {
namespace {

GridInfo grid_of_level(GridInfo grid, const Level& level) {
  grid.dims = level.dims;
  grid.world_from_voxel = glm::scale(glm::translate(grid.world_from_voxel, level.offset), level.scale);
  grid.coarse_levels.clear();
  return grid;
}

Statistics estimated_statistics(const Volume& volume, const Volume& preview, std::span<const Volume> patches) {
  Statistics all = preview.statistics;
  bool has_values = all.missing < voxel_count(preview.dims);
  for (const Volume& patch : patches) {
    if (patch.statistics.missing == voxel_count(patch.dims)) continue;
    all.min = has_values ? std::min(all.min, patch.statistics.min) : patch.statistics.min;
    all.max = has_values ? std::max(all.max, patch.statistics.max) : patch.statistics.max;
    has_values = true;
  }
  for (size_t* count : {&all.non_finite, &all.missing})
    *count = static_cast<size_t>(Exact(*count) / voxel_count(preview.dims) * voxel_count(volume.dims));
  return all;
}

auto level_builder(const std::shared_ptr<VolumeSource>& whole, int level) {
  const auto pyramids = std::make_shared<std::map<int, Pyramid>>();  // by frame
  const auto mutex = std::make_shared<std::mutex>();
  return [=, grid = whole->info](int frame, const Region& region, Reduction reduction, const Progress& progress) {
    std::unique_lock lock(*mutex);
    const Pyramid& pyramid = pyramids->try_emplace(frame, grid, whole, frame).first->second;
    lock.unlock();
    return pyramid.read(level, region, reduction, progress, 0);
  };
}

class LevelSource : public VolumeSource {
 public:
  LevelSource(std::shared_ptr<VolumeSource> whole, int level)
      : VolumeSource(whole->info), whole_(std::move(whole)), level_(level) {
    const GridInfo finest = info;
    const Level own = with_whole_periods(all_levels(finest)[level], finest.dims, glm::bvec3(finest.periodic));
    info = grid_of_level(finest, own);
    info.chunk = glm::min(info.chunk, info.dims);
    for (size_t i = level; i < finest.coarse_levels.size(); ++i) {
      const Level& next = finest.coarse_levels[i];
      info.coarse_levels.push_back({next.dims, next.scale / own.scale, (next.offset - own.offset) / own.scale});
    }
    if (level > std::ssize(finest.coarse_levels)) info.build_named_level = level_builder(whole_, level);
    is_decided = whole_->is_decided;
  }

  Block read(int frame, const Region& region, const Progress& progress) override {
    if (!info.build_named_level) return read_coarse(0, frame, region, progress);
    return info.build_named_level(frame, region, reduction_, progress);
  }
  Block read_coarse(int level, int frame, const Region& region, const Progress& progress) override {
    return whole_->read_level(level_ + level, frame, region, progress);
  }
  bool is_concurrent() const override { return true; }

 private:
  std::shared_ptr<VolumeSource> whole_;
  int level_;
  Reduction reduction_ = is_categorical(info.quantity) ? Reduction::commonest : Reduction::mean;
};

}  // namespace

bool is_too_large_to_hold(const GridInfo& grid) {
  const size_t voxels = voxel_count(grid.dims);
  const size_t channels = std::min(grid.count(FrameAxis::Kind::channel), 8);
  return grid.has_voxels && (voxels > 1 << 30 || voxels * width_of(grid.type) * channels > host_memory_bytes() / 2);
}

Volume stream_unread_frame(const std::shared_ptr<VolumeSource>& source, int frame) {
  Volume volume;
  static_cast<GridInfo&>(volume) = source->info;
  volume.frame = frame;
  volume.pyramid = std::make_shared<const Pyramid>(volume, source, frame);
  return volume;
}

Volume stream_frame(const std::shared_ptr<VolumeSource>& source, int frame, const Progress& progress) {
  Preview read = read_preview(*source, frame, progress);
  Volume volume = stream_unread_frame(source, frame);
  volume.warnings.insert(volume.warnings.end(), read.warnings.begin(), read.warnings.end());
  const Level level = all_levels(volume)[read.level];
  const auto preview = std::make_shared<Volume>(grid_of_level(volume, level), std::move(read.voxels), frame);
  std::vector<Volume> patches;
  patches.reserve(read.patches.size());
  for (Block& patch : read.patches) patches.emplace_back(GridInfo{.missing = volume.missing}, std::move(patch));
  volume.preview = preview;
  volume.statistics = estimated_statistics(volume, *preview, patches);

  settle_meaning(*source, volume, patches);
  const bool misses_more = volume.missing.size() != preview->missing.size();
  static_cast<GridInfo&>(*preview) = grid_of_level(volume, level);
  if (misses_more) {
    preview->statistics = measure(preview->view());
    volume.statistics = estimated_statistics(volume, *preview, {});
  }
  volume.pyramid = std::make_shared<const Pyramid>(volume, source, frame, preview, read.level);
  return volume;
}

Volume load_or_stream_frame(const std::shared_ptr<VolumeSource>& source, int frame, const Progress& progress) {
  return is_too_large_to_hold(source->info) ? stream_frame(source, frame, progress)
                                            : load_frame(*source, frame, progress);
}

std::unique_ptr<VolumeSource> source_at_level(std::unique_ptr<VolumeSource> source, int level, int frame,
                                              const Progress& progress) {
  const auto last = std::ssize(all_levels(source->info)) - 1;
  if (level > last) {
    fail("{}: there is no level {}: {}", source->info.name, level,
         last == 0 ? "the only level is 0" : fmt::format("the levels are 0 to {}", last));
  }
  source->info.named_level = level;
  if (level == 0) return source;
  const std::shared_ptr<VolumeSource> whole = std::move(source);
  if (level > std::ssize(whole->info.coarse_levels)) load_or_stream_frame(whole, frame, progress);
  return std::make_unique<LevelSource>(whole, level);
}

}  // namespace splinecast
