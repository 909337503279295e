#include "spline/coding.h"

#include <cmath>

#include "base/error.h"
#include "data/meaning.h"
#include "platform/per_thread.h"

namespace splinecast {

double Coding::code(Exact value) const {
  if (!labels) return static_cast<double>((value - offset) / scale);
  const auto next = std::ranges::lower_bound(*labels, value);
  const auto index = static_cast<double>(next - labels->begin());
  if (next == labels->end()) return index;
  if (*next == value) return index;
  return next == labels->begin() ? -1 : index - static_cast<double>((*next - value) / (*next - next[-1]));
}

Exact Coding::value(double code) const {
  return labels && !std::isnan(code) ? (*labels)[std::lround(code)] : Exact{offset + scale * code};
}

double Coding::sample(double value) const {
  const double linear = labels && !std::isnan(value) ? code(value) : (value - offset) / scale;
  return least > 0 && !std::isnan(value) ? std::log2(std::max(linear, least)) : linear;
}

Coding linear_coding(const VoxelView& voxels, const Statistics& statistics, Filter filter) {
  const auto& [min, max] = std::pair(statistics.min, statistics.max);
  Coding coding;
  if (filter != Filter::log_cubic && 16 * (max - min) < std::abs(min)) coding.offset = min;
  // Within 2 to the power of 40 either way, kernels have room for squares and sums.
  if (const double largest = std::max(std::abs(min - coding.offset), std::abs(max - coding.offset)); largest > 0) {
    coding.scale = std::exp2(std::ilogb(largest) - std::clamp(std::ilogb(largest), -40, 40));
  }
  if (filter != Filter::log_cubic) return coding;

  if (!(min > -1e-3 * max))
    fail_usage("the filter log-cubic needs positive values, and these run from {:g} to {:g}", min, max);
  // Zeros and negative noise have no logarithm. Far too low a stand-in would make the spline ring.
  const double least = min > 0 ? 1e-24 * max : std::max({least_positive(voxels), -min, 1e-12 * max});
  coding.least = least / coding.scale;
  return coding;
}

Coding coding_for(const Volume& volume, Filter filter) {
  // A float's last bit may be needed to mark missing voxels. A preview need not have the largest label.
  const bool may_hide_some = volume.is_streamed() && is_categorical(volume.quantity) && width_of(volume.type) > 2;
  const bool beyond_floats = may_hide_some || std::max(-volume.statistics.min, volume.statistics.max) > 0x1p22;
  if (filter == Filter::nearest && beyond_floats) {
    auto labels = std::make_shared<const std::vector<Exact>>(distinct_labels(volume));
    if (!labels->empty() && labels->size() <= 1 << 22) return {.labels = std::move(labels)};
    if (volume.quantity == Quantity::labels && !labels->empty())
      fail("{}: it has {} different labels, and the limit is {}", volume.name, labels->size(), 1 << 22);
  }
  return linear_coding(volume.in_memory().view(), volume.statistics, filter);
}

SampleRows::SampleRows(const std::vector<float>& floats)
    : read([&floats](size_t row, std::span<float> samples) {
        std::copy_n(&floats[row * samples.size()], samples.size(), samples.begin());
      }) {}

SampleRows::SampleRows(const VoxelView& voxels, const Statistics& statistics, const Coding& coding) {
  const bool holes = statistics.missing > 0;
  if (holes) fill_range = Interval{coding.sample(statistics.min), coding.sample(statistics.max)};
  const bool as_stored = std::cmp_equal(voxels.strides.x, width_of(voxels.type)) && voxels.scale == Scale() && !holes &&
                         coding.is_plain() && coding.least == 0;
  const auto read_row = [=]<typename T>(size_t row, std::span<T> samples) {
    glm::ivec3 voxel = voxels.start_of(row);
    // The rows of a part of a volume lie too far apart for the CPU to guess the next.
    const char* ahead = voxels.address(voxels.start_of(std::min(row + 8, voxels.rows() - 1)));
    for (int64_t byte = 0; byte < std::min<int64_t>(voxels.strides.x * voxels.dims.x + 64, 512); byte += 64)
      __builtin_prefetch(ahead + byte);
    if constexpr (std::is_same_v<T, float>) {
      if (as_stored) return to_floats(voxels.type, voxels.address(voxel), samples);
    }
    if (coding.labels) {
      for (Exact last = NAN; voxel.x < voxels.dims.x; ++voxel.x) {
        const Exact label = voxels.exact_at(voxel);
        samples[voxel.x] = label == last       ? samples[voxel.x - 1]
                           : std::isnan(label) ? NAN
                                               : static_cast<T>(coding.code(label));
        last = label;
      }
    } else {
      static const PerThread<std::vector<double>> room;
      std::vector<double>& values = *room;
      values.resize(samples.size());
      holes ? voxels.read(voxel, values) : voxels.read_unmasked(voxel, values);
      if (coding.is_plain() && coding.least == 0) {
        std::ranges::copy(values, samples.begin());
      } else {
        std::ranges::transform(values, samples.begin(), [&](double value) { return coding.sample(value); });
      }
    }
  };
  read = read_row;
  read_doubles = read_row;
}

}  // namespace splinecast
