#include "data/preview.h"

#include <glm/glm.hpp>

#include "data/halving.h"
#include "data/voxel_view.h"
#include "platform/host_memory.h"
#include "platform/parallel.h"

namespace splinecast {
namespace {

constexpr size_t most_stored_samples = 1 << 24;
constexpr size_t most_picked_samples = 1 << 22;
constexpr int patch_side = 32;
constexpr size_t most_patches = 12;

size_t most_decoded_bytes() { return std::min<size_t>(192 << 20, host_memory_bytes() / 2); }

glm::ivec3 chunk_of(const GridInfo& grid) { return grid.chunk.x > 0 ? grid.chunk : glm::ivec3(64); }

int preview_level_of(const GridInfo& grid, const std::vector<Level>& levels) {
  const size_t room = host_memory_bytes() / 16 / width_of(grid.type);
  size_t level = std::min<size_t>(1, levels.size() - 1);
  for (; level + 1 < levels.size(); ++level) {
    const size_t most = level <= grid.coarse_levels.size() ? most_stored_samples : most_picked_samples;
    if (voxel_count(levels[level].dims) <= std::min(most, room)) break;
  }
  return static_cast<int>(level);
}

// Along one axis, the stored sample that each of the preview's is.
using Picks = std::vector<int>;

Picks even_picks(const Level& preview, const Level& stored, int axis) {
  Picks picks(preview.dims[axis]);
  for (int i = 0; i < preview.dims[axis]; ++i) {
    const double place = (preview.offset[axis] + preview.scale[axis] * i - stored.offset[axis]) / stored.scale[axis];
    picks[i] = static_cast<int>(std::clamp(std::round(place), 0.0, stored.dims[axis] - 1.0));
  }
  return picks;
}

// From only `chunks` chunks, evenly spread.
Picks picks_in_few_chunks(int count, int size, int chunk, int chunks) {
  Picks picks(count);
  for (int i = 0; i < count; ++i) {
    const double place = (i + 0.5) / count * chunks;
    const int start = static_cast<int>((std::floor(place) + 0.5) / chunks * size) / chunk * chunk;
    picks[i] = start + static_cast<int>(glm::fract(place) * std::min(chunk, size - start));
  }
  std::ranges::sort(picks);
  return picks;
}

// Where the picks pass into another chunk, with both ends.
std::vector<int> chunk_starts(const Picks& picks, int chunk) {
  std::vector<int> starts{0};
  for (int i = 1; i <= std::ssize(picks); ++i) {
    if (i == std::ssize(picks) || picks[i] / chunk != picks[i - 1] / chunk) starts.push_back(i);
  }
  return starts;
}

std::array<Picks, 3> affordable_picks(const GridInfo& grid, const Level& preview, const Level& stored) {
  const glm::ivec3 chunk = glm::min(chunk_of(grid), stored.dims);
  std::array<Picks, 3> picks;
  glm::ivec3 needed;
  for (int axis = 0; axis < 3; ++axis) {
    picks[axis] = even_picks(preview, stored, axis);
    needed[axis] = static_cast<int>(chunk_starts(picks[axis], chunk[axis]).size()) - 1;
  }
  // A read takes at least a page of the disk.
  const size_t most_chunks = most_decoded_bytes() / std::max<size_t>(voxel_count(chunk) * width_of(grid.type), 4096);
  glm::ivec3 chunks = needed;
  while (voxel_count(chunks) > std::max<size_t>(most_chunks, 8))
    --chunks[std::max({0, 1, 2}, [&](int a, int b) { return chunks[a] < chunks[b]; })];
  for (int axis = 0; axis < 3; ++axis) {
    if (chunks[axis] < needed[axis])
      picks[axis] = picks_in_few_chunks(preview.dims[axis], stored.dims[axis], chunk[axis], chunks[axis]);
  }
  return picks;
}

Block read_picks(VolumeSource& source, int level, int frame, const std::array<Picks, 3>& picks,
                 const Progress& progress) {
  const GridInfo& grid = source.info;
  const size_t width = width_of(grid.type);
  Block block({picks[0].size(), picks[1].size(), picks[2].size()}, grid.type, grid.scale);
  std::array<std::vector<int>, 3> starts;
  for (int axis = 0; axis < 3; ++axis) starts[axis] = chunk_starts(picks[axis], chunk_of(grid)[axis]);
  const glm::ivec3 chunks(starts[0].size() - 1, starts[1].size() - 1, starts[2].size() - 1);
  const auto picked = [&](glm::ivec3 at) { return glm::ivec3(picks[0][at.x], picks[1][at.y], picks[2][at.z]); };
  const auto start_of = [&](glm::ivec3 at) { return glm::ivec3(starts[0][at.x], starts[1][at.y], starts[2][at.z]); };
  const auto read_chunk = [&](size_t i, const Progress& step) {
    const glm::ivec3 low = start_of(place_in(chunks, i)), high = start_of(place_in(chunks, i) + 1);
    const Block part = source.read_level(level, frame, {picked(low), picked(high - 1) + 1}, step);
    for (int z = low.z; z < high.z; ++z) {
      for (int y = low.y; y < high.y; ++y) {
        for (int x = low.x; x < high.x; ++x) {
          const glm::ivec3 from = picked({x, y, z}) - picked(low);
          std::memcpy(&block.bytes[block.index(x, y, z) * width],
                      &part.bytes[part.index(from.x, from.y, from.z) * width], width);
        }
      }
    }
  };
  // The first read may have to decode the whole file, so it comes alone, and reports its progress.
  read_chunk(0, progress.part(0, 0.8));
  const size_t room = host_memory_bytes() / 4 / (voxel_count(chunk_of(grid)) * width);
  parallel_parts(
      voxel_count(chunks) - 1, progress.part(0.8, 1), [&](size_t i, const Progress& step) { read_chunk(i + 1, step); },
      source.is_concurrent() ? static_cast<int>(std::clamp<size_t>(room, 1, 16)) : 1);
  return block;
}

// The steepest step along x in each of some rows that have one. The steepest of all is first.
std::vector<glm::ivec3> changing_places(const VoxelView& voxels) {
  std::vector<std::pair<double, glm::ivec3>> changes;
  std::vector<double> values(voxels.dims.x);
  for (size_t row = 0; row < voxels.rows(); row += voxels.rows() >> 13 | 1) {
    glm::ivec3 voxel = voxels.start_of(row);
    voxels.read(voxel, values);
    std::pair steepest(0.0, voxel);
    for (; voxel.x + 1 < voxels.dims.x; ++voxel.x) {
      const double change = std::abs(values[voxel.x + 1] - values[voxel.x]);
      if (change > steepest.first) steepest = {change, voxel};
    }
    if (steepest.first > 0) changes.push_back(steepest);
  }
  if (changes.empty()) return {voxels.dims / 2};
  std::vector places{std::ranges::max(changes, {}, [](const auto& change) { return change.first; }).second};
  const size_t count = std::min(changes.size(), most_patches) - 1;
  for (size_t i = 0; i < count; ++i) places.push_back(changes[(2 * i + 1) * changes.size() / (2 * count)].second);
  return places;
}

// Within one chunk where it can be. Where the chunks are whole slices, it has few of them.
Region patch_around(const GridInfo& grid, glm::ivec3 middle) {
  const glm::ivec3 chunk = glm::min(chunk_of(grid), grid.dims);
  glm::ivec3 size = glm::min(grid.dims, patch_side);
  const auto chunks = [&] { return (size + chunk - 1) / chunk; };
  while (voxel_count(chunks()) * voxel_count(chunk) * width_of(grid.type) > (8 << 20)) {
    const int axis = std::max({0, 1, 2}, [&](int a, int b) { return chunks()[a] < chunks()[b]; });
    if (chunks()[axis] <= 2) break;
    size[axis] = (size[axis] + 1) / 2;
  }
  const glm::ivec3 start = middle / chunk * chunk;
  const glm::ivec3 inside = glm::clamp(middle - size / 2, start, start + glm::max(chunk - size, 0));
  const glm::ivec3 low =
      glm::clamp(glm::mix(middle - size / 2, inside, glm::lessThanEqual(size, chunk)), glm::ivec3(0), grid.dims - size);
  return {low, low + size};
}

}  // namespace

Preview read_preview(VolumeSource& source, int frame, const Progress& progress) {
  const GridInfo& grid = source.info;
  const std::vector<Level> levels = all_levels(grid);
  Preview preview{preview_level_of(grid, levels)};
  const Level& own = levels[preview.level];
  const int stored_level = std::min(preview.level, static_cast<int>(grid.coarse_levels.size()));
  const Level& stored = levels[stored_level];
  const bool is_stored = stored_level == preview.level;
  const std::array picks = is_stored
                               ? std::array{even_picks(own, own, 0), even_picks(own, own, 1), even_picks(own, own, 2)}
                               : affordable_picks(grid, own, stored);
  preview.voxels = read_picks(source, stored_level, frame, picks, progress.part(0, 0.9));

  size_t decoded = 0;
  for (const glm::ivec3& place : changing_places(view_of(preview.voxels, grid.missing))) {
    const int next = std::min(place.x + 1, own.dims.x - 1);
    const glm::dvec3 between((picks[0][place.x] + picks[0][next]) / 2.0, picks[1][place.y], picks[2][place.z]);
    const glm::dvec3 middle =
        glm::clamp(stored.offset + stored.scale * between, glm::dvec3(0), glm::dvec3(grid.dims - 1));
    try {
      preview.patches.push_back(source.read_level(0, frame, patch_around(grid, middle), progress.part(0.9, 0.9)));
    } catch (const Error& error) {
      // The rest of the volume can still be seen. Whatever needs this part will fail when it reads it.
      if (error.kind() != Error::Kind::failure) throw;
      preview.warnings.push_back(fmt::format("a part cannot be read: {}", error.what()));
      break;
    }
    decoded += voxel_count(chunk_of(grid)) * width_of(grid.type);
    if (decoded > 128 << 20) break;
  }
  return preview;
}

}  // namespace splinecast
