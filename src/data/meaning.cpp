#include "data/meaning.h"

#include <glm/common.hpp>
#include <map>
#include <set>

#include "base/numbers.h"
#include "data/survey.h"

namespace splinecast {
namespace {

constexpr std::string_view named_reason = "--quantity says so";
constexpr double netcdf_fill = 9.96921e36;
constexpr Interval ct_padding{-INFINITY, -2000};

// The stored values that a typed one can mean.
Interval stored_as(double value, const GridInfo& grid) {
  const double relative = grid.type == ScalarType::float16 ? 0x1p-11 : grid.type == ScalarType::float32 ? 0x1p-23 : 0;
  const double slack = std::abs(value) * relative + (grid.scale == Scale() ? 0 : 1e-3 * std::abs(grid.scale.slope));
  return {value - slack, value + slack};
}

// An even choice among the voxels that are neither 0 nor missing, however few they are.
std::vector<glm::ivec3> foreground_voxels(const Volume& volume, const VoxelView& voxels) {
  constexpr size_t wanted = 1 << 15;
  std::vector<glm::ivec3> found = scattered_voxels(volume, wanted);
  std::erase_if(found, [&](glm::ivec3 voxel) { return !(std::abs(voxels.at(voxel)) > 0); });
  if (found.size() > wanted / 32) return found;

  const size_t stride = 1 + (found.size() + 1) * volume.voxels.size() / wanted / wanted;
  found.clear();
  std::vector<double> values(volume.dims.x);
  for (size_t row = 0, seen = 0; row < voxels.rows(); ++row) {
    glm::ivec3 voxel = voxels.start_of(row);
    voxels.read(voxel, values);
    for (; voxel.x < volume.dims.x; ++voxel.x) {
      if (std::abs(values[voxel.x]) > 0 && seen++ % stride == 0) found.push_back(voxel);
    }
  }
  return found;
}

// How often a voxel's neighbour, where it is not background, has the voxel's own value.
struct Agreement {
  double pairs = 0;
  double equal = 0;
};

struct Neighbours {
  Agreement all;
  std::map<Exact, Agreement> by_value;
  std::vector<std::pair<Exact, Exact>> borders;

  // False at a value that is not a whole number.
  bool add(const Volume& volume) {
    const VoxelView voxels = volume.view();
    for (const glm::ivec3& voxel : foreground_voxels(volume, voxels)) {
      const Exact value = voxels.exact_at(voxel);
      if (value != std::floor(value)) return false;
      Agreement& own = by_value[value];
      for (int side = 0; side < 6; ++side) {
        glm::ivec3 next = voxel;
        next[side / 2] += side % 2 * 2 - 1;
        if (next != glm::clamp(next, glm::ivec3(0), volume.dims - 1)) continue;
        const Exact other = voxels.exact_at(next);
        if (other != value && !std::isnan(other)) borders.emplace_back(std::minmax(value, other));
        if (!(std::abs(other) > 0)) continue;
        for (Agreement* tally : {&all, &own}) {
          ++tally->pairs;
          tally->equal += other == value ? 1 : 0;
        }
      }
    }
    return true;
  }
};

// `labels`, `mask` or `unknown`. Neighbours are compared in the patches, if there are any.
Quantity kind_of_regions(const Volume& volume, std::span<const Volume> patches) {
  const Statistics& range = volume.statistics;
  const bool whole = range.min == std::floor(range.min) && range.max == std::floor(range.max);
  if (!whole || range.min < -1 || range.min == range.max || volume.inverted) return Quantity::unknown;

  const auto is_varied = [](const Volume& patch) { return patch.statistics.min < patch.statistics.max; };
  if (std::ranges::none_of(patches, is_varied)) patches = {&volume.in_memory(), 1};
  Neighbours seen;
  if (!std::ranges::all_of(patches, [&](const Volume& patch) { return seen.add(patch); })) return Quantity::unknown;
  const auto& [all, by_value, borders] = seen;
  // A ramp along one axis has two thirds of its neighbours equal.
  if (!(all.equal > 0.72 * all.pairs)) return Quantity::unknown;
  // A picture may have large plateaus, but most of its grey levels are only found on slopes.
  const auto fills_regions = [](const auto& entry) { return entry.second.equal >= 0.4 * entry.second.pairs; };
  if (2 * std::ranges::count_if(by_value, fills_regions) < std::ssize(by_value)) return Quantity::unknown;

  const std::vector<Exact> found = distinct_labels(volume.in_memory());
  if (found.empty()) return Quantity::unknown;
  std::set<Exact> labels(found.begin(), found.end());
  for (const auto& [low, high] : borders) labels.insert({low, high});
  const size_t count = labels.size() - labels.count(0);
  // A smooth field that has been rounded climbs through its values one by one.
  const auto is_stair = [&](const auto& border) { return *labels.upper_bound(border.first) == border.second; };
  if (count > 8 && 20 * std::ranges::count_if(borders, is_stair) > 19 * std::ssize(borders)) return Quantity::unknown;
  return count == 0 ? Quantity::unknown : count == 1 ? Quantity::mask : Quantity::labels;
}

// Peaks for air and for water, with little between.
bool has_hounsfield_units(const Distribution& values) {
  const auto within = [&](double from, double to) { return values.share_below(to) - values.share_below(from); };
  const double air = within(-1050, -750);
  const double water = within(-150, 150);
  return std::min(air, water) > std::max(0.02, 1.5 * within(-600, -300)) && within(-1900, -1200) < 0.2 * air;
}

std::pair<Quantity, std::string> quantity_from_values(const Volume& volume, std::span<const Volume> patches) {
  using enum Quantity;
  if (!volume.atoms.empty()) {
    const Survey survey(volume);
    if (survey.is_signed()) return {orbital, "the file lists atoms, and the values have lobes of both signs"};
    if (survey.has_negative_part()) return {potential, "the file lists atoms, and the values have a negative part"};
    return {electron_density, "the file lists atoms, and the values are hardly negative"};
  }
  if (volume.value_unit.empty() && volume.statistics.min <= -750 && has_hounsfield_units(Distribution(volume)))
    return {ct, "the values have peaks for air and water, as Hounsfield units do"};
  const Quantity regions = kind_of_regions(volume, patches);
  if (regions == labels) return {labels, "the values are whole numbers that fill regions"};
  if (regions == mask) return {mask, "the values are 0 and one other whole number, which fills regions"};
  return {unknown, "neither the header nor the values tell"};
}

// Whether the largest value falls steeply within two voxels, as a density does at a nucleus.
bool has_cusp(const Volume& volume) {
  const VoxelView voxels = volume.view();
  std::vector<double> values(volume.dims.x);
  for (size_t row = 0; row < voxels.rows(); ++row) {
    glm::ivec3 peak = voxels.start_of(row);
    voxels.read(peak, values);
    peak.x = static_cast<int>(std::ranges::find(values, volume.statistics.max) - values.begin());
    if (peak.x == volume.dims.x) continue;
    for (int side = 0; side < 6; ++side) {
      glm::ivec3 away = peak;
      away[side / 2] += side % 2 * 4 - 2;
      if (away == glm::clamp(away, glm::ivec3(0), volume.dims - 1) && 8 * voxels.at(away) < volume.statistics.max)
        return true;
    }
    break;
  }
  return false;
}

}  // namespace

void override_meaning(GridInfo& grid, const ReadOptions& options) {
  if (options.quantity) {
    grid.quantity = *options.quantity;
    grid.quantity_reason = named_reason;
  }
  grid.missing_is_named = !options.missing.empty();
  if (grid.missing_is_named) grid.missing.clear();
  if (const auto value = parse_number(options.missing)) grid.missing.push_back(stored_as(*value, grid));
  if (grid.missing_is_named) return;
  // Text files round it.
  if (!is_integer(grid.type)) grid.missing.push_back({0.9999 * netcdf_fill, 1.0001 * netcdf_fill});
  if (grid.quantity == Quantity::ct && (grid.value_unit == "HU" || (options.quantity && grid.value_unit.empty())))
    grid.missing.push_back(ct_padding);
}

void decide_meaning(Volume& volume, std::span<const Volume> patches) {
  if (!volume.has_voxels) {
    volume.quantity_reason = "the file has only atoms";
    return;
  }
  const bool named = volume.quantity_reason == named_reason;
  // Segmentations are saved as MRC maps too, and with the header of the NIfTI scan that they were drawn on.
  const bool borrowed =
      volume.format == "nifti" && (volume.quantity == Quantity::ct || volume.quantity == Quantity::mri);
  if (!named && volume.quantity == Quantity::unknown) {
    std::tie(volume.quantity, volume.quantity_reason) = quantity_from_values(volume, patches);
  } else if (!named && (borrowed || volume.quantity == Quantity::density_map)) {
    if (auto found = quantity_from_values(volume, patches); is_categorical(found.first)) {
      std::tie(volume.quantity, volume.quantity_reason) = found;
      volume.value_unit.clear();
    }
  }
  if (volume.quantity_reason.empty()) volume.quantity_reason = "the header says so";

  // A CT with no unit may be in Hounsfield's or in a scanner's own.
  if (volume.quantity != Quantity::ct || !volume.value_unit.empty() || named || volume.missing_is_named) return;
  if (!has_hounsfield_units(Distribution(volume))) return;
  volume.missing.push_back(ct_padding);
  if (volume.statistics.min <= ct_padding.high && !volume.is_streamed()) volume.statistics = measure(volume.view());
}

void settle_meaning(VolumeSource& source, Volume& volume, std::span<const Volume> patches) {
  if (std::exchange(source.is_decided, true)) return;
  decide_meaning(volume, patches);
  source.info.quantity = volume.quantity;
  source.info.quantity_reason = volume.quantity_reason;
  source.info.value_unit = volume.value_unit;
  source.info.missing = volume.missing;
}

Filter filter_for(std::optional<Quantity> named) {
  if (named == Quantity::electron_density) return Filter::log_cubic;
  return named && is_categorical(*named) ? Filter::nearest : Filter::cubic;
}

Filter automatic_filter(const Volume& volume) {
  if (volume.quantity != Quantity::electron_density) return filter_for(volume.quantity);
  // A difference of densities has no logarithm, and a pseudo-density is smooth enough without.
  const bool positive = volume.statistics.min > -1e-3 * volume.statistics.max;
  return positive && (volume.quantity_reason == named_reason || has_cusp(volume.in_memory())) ? Filter::log_cubic
                                                                                              : Filter::cubic;
}

}  // namespace splinecast
