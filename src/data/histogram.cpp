#include "data/histogram.h"

#include <algorithm>
#include <glm/glm.hpp>
#include <tuple>

namespace splinecast {

std::vector<glm::ivec3> scattered_voxels(const Volume& volume, size_t most) {
  const glm::ivec3 dims = volume.dims;
  std::vector<glm::ivec3> voxels;
  if (voxel_count(dims) <= most) {
    for (int i = 0; i < dims.x * dims.y * dims.z; ++i)
      voxels.emplace_back(i % dims.x, i / dims.x % dims.y, i / dims.x / dims.y);
    return voxels;
  }

  // Axes are ranked and turned by where they point in RAS, against a direction that no likely axis is square to.
  const glm::dmat3 axes = ras_from(volume.space) * glm::dmat3(volume.world_from_voxel);
  const glm::dvec3 lean = glm::normalize(glm::dvec3(1, 0.37, 0.113)) * axes / volume.spacing();
  int ranked[] = {0, 1, 2};
  std::ranges::sort(ranked, {}, [&](int axis) { return std::abs(lean[axis]); });
  // Steps of 1/g, 1/g^2 and 1/g^3, where g^4 = g + 1, fill a cube evenly and never repeat.
  constexpr glm::dvec3 stride(0.8191725133961645, 0.6710436067037893, 0.5497004779019703);
  voxels.resize(most);
  for (size_t i = 0; i < most; ++i) {
    const glm::dvec3 place = glm::fract(0.5 + stride * static_cast<double>(i));
    for (int rank = 0; rank < 3; ++rank) {
      const int axis = ranked[rank];
      const int index = static_cast<int>(place[rank] * dims[axis]);
      voxels[i][axis] = lean[axis] < 0 ? dims[axis] - 1 - index : index;
    }
  }
  return voxels;
}

Distribution::Distribution(const Volume& volume) {
  const Volume& held = volume.in_memory();
  for (const glm::ivec3& voxel : scattered_voxels(held, 1 << 17)) {
    const double value = held.value(held.index(voxel.x, voxel.y, voxel.z));
    if (std::isfinite(value)) values_.push_back(value);
  }
  if (values_.empty()) values_.push_back(volume.statistics.mean);
  std::ranges::sort(values_);

  size_t longest = 0;
  for (size_t start = 0, end = 0; start < values_.size(); start = end) {
    while (end < values_.size() && values_[end] == values_[start]) ++end;
    if (end - start > longest) std::tie(longest, commonest_) = std::pair(end - start, values_[start]);
  }

  // A small object in a plain background is no outlier, so the tails are cut by the count of the other values.
  const size_t others = values_.size() - longest;
  const size_t cut = values_.size() < 8 ? 0 : others / 1000 + (others > 8 || commonest_ != 0 ? 2 : 0);
  low_ = values_[cut];
  high_ = values_[values_.size() - 1 - cut];
  if (low_ == 0 && high_ == 0) std::tie(low_, high_) = std::pair(volume.statistics.min, volume.statistics.max);
  if (low_ == high_) std::tie(low_, high_) = std::pair(std::min(low_, 0.0), low_ == 0 ? 1 : std::max(high_, 0.0));
}

Distribution Distribution::negated() const {
  Distribution other = *this;
  std::transform(values_.rbegin(), values_.rend(), other.values_.begin(), std::negate());
  other.commonest_ = -commonest_;
  other.low_ = -high_;
  other.high_ = -low_;
  return other;
}

double Distribution::quantile(double share) const {
  return values_[std::lround(std::clamp(share, 0.0, 1.0) * static_cast<double>(values_.size() - 1))];
}

double Distribution::share_below(double value) const {
  return static_cast<double>(std::ranges::lower_bound(values_, value) - values_.begin()) /
         static_cast<double>(values_.size());
}

std::vector<float> Distribution::histogram(double from, double to, int bins) const {
  std::vector<float> shares(bins);
  double below = share_below(from);
  for (int bin = 0; bin < bins; ++bin) {
    const double next =
        share_below(bin + 1 < bins ? glm::mix(from, to, (bin + 1.0) / bins) : std::nextafter(to, INFINITY));
    shares[bin] = static_cast<float>(next - below);
    below = next;
  }
  return shares;
}

}  // namespace splinecast
