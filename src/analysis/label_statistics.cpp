#include "analysis/label_statistics.h"

#include <glm/glm.hpp>
#include <mutex>

#include "base/text.h"
#include "base/words.h"
#include "data/tiling.h"
#include "document/load.h"
#include "platform/parallel.h"

namespace splinecast {
namespace {

using ByLabel = std::map<Exact, LabelStatistics>;

// Half-way between two voxels, rounding must not choose differently from one place to the next.
glm::dvec3 nearest_voxel(const glm::dmat4& map, glm::dvec3 voxel) {
  return glm::floor(map * glm::dvec4(voxel, 1) + 0.500001);
}

// The voxels of another grid that a box of voxels meets, without regard to its walls.
Region region_under(const Region& region, const glm::dmat4& map) {
  glm::dvec3 low(INFINITY), high(-INFINITY);
  for (size_t i = 0; i < 8; ++i) {
    const glm::dvec3 corner = nearest_voxel(map, region.low + place_in({2, 2, 2}, i) * (region.count() - 1));
    low = glm::min(low, corner);
    high = glm::max(high, corner + 1.0);
  }
  return {glm::clamp(low, -1e9, 1e9), glm::clamp(high, -1e9, 1e9)};
}

ByLabel tally_tile(const Volume& measured, const Volume& labels, const Region& tile, const glm::dmat4& map) {
  const Region whole = region_under(tile, map), under{glm::max(whole.low, 0), glm::min(whole.high, labels.dims)};
  if (glm::any(glm::lessThanEqual(under.high, under.low))) return {};
  const Block label_block = labels.read(under);
  const VoxelView names = view_of(label_block, labels.missing);
  if (label_block.is_even() && names.at({}) == 0) return {};
  const Block block = measured.read(tile);
  const VoxelView voxels = view_of(block, measured.missing);

  const auto label_at = [&](glm::ivec3 voxel) -> Exact {
    const glm::dvec3 there = nearest_voxel(map, tile.low + voxel) - glm::dvec3(under.low);
    if (there != glm::clamp(there, glm::dvec3(0), glm::dvec3(names.dims - 1))) return 0;
    const Exact label = names.exact_at(there);
    return std::isnan(label) ? 0 : label;
  };
  ByLabel found;
  std::vector<double> values(voxels.dims.x);
  for (size_t row = 0; row < voxels.rows(); ++row) {
    glm::ivec3 voxel = voxels.start_of(row);
    voxels.read_unmasked(voxel, values);
    for (int start = 0; start < voxels.dims.x; start = voxel.x) {
      const Exact label = label_at(voxel);
      for (++voxel.x; voxel.x < voxels.dims.x && label_at(voxel) == label;) ++voxel.x;
      if (label == 0) continue;
      if (label != std::floor(label)) fail("{}: labels are whole numbers, and it holds {:g}", labels.name, label);
      LabelStatistics& own = found[label];
      own.voxels += voxel.x - start;
      own.values.add(tally_of_row(voxels, std::span(values).subspan(start, voxel.x - start)));
    }
  }
  return found;
}

// Whether any label lies more than a voxel outside the measured box.
bool reaches_beyond(const Volume& labels, const Volume& measured) {
  const glm::dmat4 map = voxel_from_other_voxel(measured, labels);
  const VoxelView voxels = labels.view();
  std::vector<double> values(voxels.dims.x);
  for (size_t row = 0; row < voxels.rows(); ++row) {
    const glm::ivec3 start = voxels.start_of(row);
    const auto is_outside = [&](size_t x) {
      const glm::dvec3 there = nearest_voxel(map, start + glm::ivec3(x, 0, 0));
      return there != glm::clamp(there, glm::dvec3(-1), glm::dvec3(measured.dims));
    };
    if (!is_outside(0) && !is_outside(values.size() - 1)) continue;
    voxels.read(start, values);
    for (size_t x = 0; x < values.size(); ++x) {
      if (std::abs(values[x]) > 0 && is_outside(x)) return true;
    }
  }
  return false;
}

}  // namespace

std::vector<LabelStatistics> statistics_by_label(const Scene& scene, const LayerVolumes& volumes, size_t measured,
                                                 size_t labels, std::vector<std::string>& warnings,
                                                 const Progress& progress) {
  const Volume &values = *volumes.at(measured), &regions = *volumes.at(labels);
  require_voxels(values);
  require_voxels(regions);
  const glm::dmat4 map = voxel_from_other_voxel(regions, values);
  glm::ivec3 tile(128);
  while (tile.x > 1 && voxel_count(glm::min(region_under({.high = tile}, map).count(), regions.dims)) > 1 << 23)
    tile /= 2;

  ByLabel all;
  std::mutex adding;
  const Tiling tiles(values.dims, tile);
  parallel_parts(tiles.size(), progress, [&](size_t i, const Progress& /*step*/) {
    const ByLabel found = tally_tile(values, regions, tiles[i], map);
    const std::scoped_lock lock(adding);
    for (const auto& [label, part] : found) {
      all[label].voxels += part.voxels;
      all[label].values.add(part.values);
    }
  });
  if (all.empty())
    fail("{}: none of its labels lies on a voxel of {}; check their origins, units and spaces", regions.name,
         values.name);
  if (reaches_beyond(regions.in_memory(), values))
    warnings.push_back(fmt::format("{}: some labels reach beyond {}, and only their part within it is counted",
                                   regions.name, values.name));
  // One that holds no voxel's centre still gets its row.
  for (const Exact label : regions.is_streamed() ? std::vector<Exact>() : distinct_labels(regions))
    all.try_emplace(label);
  all.erase(0);

  const std::map<Exact, std::string>& names = scene.layers[labels].label_names;
  std::vector<LabelStatistics> rows;
  for (auto& [label, row] : all) {
    row.label = label;
    if (names.contains(label)) row.name = names.at(label);
    row.volume = static_cast<double>(row.voxels) * std::abs(glm::determinant(values.world_from_voxel));
    rows.push_back(std::move(row));
  }
  return rows;
}

std::string statistics_as_csv(const std::vector<LabelStatistics>& rows) {
  std::string text = "label,name,voxels,volume,mean,sd,min,max\n";
  for (const auto& [label, name, voxels, volume, values] : rows) {
    text += fmt::format("{:.0f},{},{},{:.12g},", label, csv_text(printable(name)), voxels, volume);
    text += values.count == 0 ? "nan,nan,nan,nan\n"
                              : fmt::format("{:.12g},{:.12g},{:.12g},{:.12g}\n", values.mean,
                                            std::sqrt(values.squares / values.count), values.min, values.max);
  }
  return text;
}

}  // namespace splinecast
