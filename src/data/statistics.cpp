#include "data/statistics.h"

#include <atomic>
#include <cmath>
#include <mutex>
#include <set>

#include "platform/parallel.h"

namespace splinecast {
namespace {

size_t rows_per_task(const VoxelView& voxels) { return 1 + (1 << 18) / voxels.dims.x; }

// Sums are of differences from one of the values, so that a large offset costs them no digits. A value that is not
// finite spoils the mean.
Tally tally_of(std::span<const double> values) {
  if (values.empty()) return {};
  using Pair [[gnu::vector_size(16)]] = double;
  const double shift = values[0];
  const Pair first{shift, shift};
  Pair low = first, high = first, sum{}, squares{};
  for (size_t i = 1; i < values.size(); i += 2) {
    const Pair pair{values[i], i + 1 < values.size() ? values[i + 1] : shift};
    low = pair < low ? pair : low;
    high = pair > high ? pair : high;
    sum += pair - first;
    squares += (pair - first) * (pair - first);
  }
  const auto count = static_cast<double>(values.size());
  const double lift = (sum[0] + sum[1]) / count;
  return {count, std::min(low[0], low[1]), std::max(high[0], high[1]), shift + lift,
          std::max(squares[0] + squares[1] - lift * lift * count, 0.0)};
}

}  // namespace

void Tally::add(const Tally& other) {
  non_finite += other.non_finite;
  if (other.count == 0) return;
  const double gap = other.mean - mean;
  const double share = other.count / (count + other.count);
  squares += other.squares + gap * count * share * gap;
  mean += gap * share;
  count += other.count;
  min = std::min(min, other.min);
  max = std::max(max, other.max);
}

Tally tally_of_row(const VoxelView& voxels, std::span<double> values) {
  Tally tally = tally_of(values);
  const auto meets = [&](const Interval& interval) { return interval.low <= tally.max && tally.min <= interval.high; };
  if (std::isfinite(tally.mean) && std::ranges::none_of(voxels.missing, meets)) return tally;
  const size_t non_finite = std::ranges::count_if(values, [](double value) { return !std::isfinite(value); });
  const auto end =
      std::remove_if(values.begin(), values.end(), [&](double value) { return is_missing(value, voxels.missing); });
  tally = tally_of({values.begin(), end});
  tally.non_finite = non_finite;
  return tally;
}

Statistics measure(const VoxelView& voxels) {
  // Tallies are added in order, so the result does not depend on the threads.
  const size_t grain = rows_per_task(voxels);
  std::vector<Tally> parts(voxels.rows() / grain + 1);
  parallel_for(voxels.rows(), grain, [&](size_t begin, size_t end) {
    std::vector<double> values(voxels.dims.x);
    for (size_t row = begin; row < end; ++row) {
      voxels.read_unmasked(voxels.start_of(row), values);
      parts[begin / grain].add(tally_of_row(voxels, values));
    }
  });
  Tally all;
  for (const Tally& part : parts) all.add(part);
  const size_t missing = voxel_count(voxels.dims) - static_cast<size_t>(all.count);
  if (all.count == 0) return {.non_finite = all.non_finite, .missing = missing};
  return {all.min, all.max, all.mean, std::sqrt(all.squares / all.count), all.non_finite, missing};
}

double least_positive(const VoxelView& voxels) {
  double least = INFINITY;
  std::vector<double> values(voxels.dims.x);
  for (size_t row = 0; row < voxels.rows(); ++row) {
    voxels.read(voxels.start_of(row), values);
    for (const double value : values) least = value > 0 ? std::min(least, value) : least;
  }
  return least;
}

std::vector<Exact> distinct_labels(const VoxelView& voxels) {
  std::set<Exact> all;
  std::mutex adding;
  std::atomic<bool> whole = true;
  parallel_for(voxels.rows(), rows_per_task(voxels), [&](size_t begin, size_t end) {
    std::set<Exact> found;
    std::vector<double> values(voxels.dims.x);
    double last = NAN;
    for (size_t row = begin; row < end && whole; ++row) {
      glm::ivec3 voxel = voxels.start_of(row);
      voxels.read_unmasked(voxel, values);
      for (; voxel.x < voxels.dims.x; ++voxel.x) {
        const double value = values[voxel.x];
        const bool rounded = std::abs(value) >= 0x1p53;
        if ((value == last && !rounded) || is_missing(value, voxels.missing)) continue;
        if (value != std::floor(value)) whole = false;
        found.insert(rounded ? voxels.exact_at(voxel) : value);
        last = value;
      }
    }
    const std::scoped_lock lock(adding);
    all.merge(found);
  });
  return whole ? std::vector(all.begin(), all.end()) : std::vector<Exact>();
}

}  // namespace splinecast
