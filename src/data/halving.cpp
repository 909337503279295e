#include "data/halving.h"

#include <glm/glm.hpp>
#include <glm/gtc/packing.hpp>
#include <numeric>

#include "data/voxel_view.h"

namespace splinecast {
namespace {

constexpr int longest_unhalved_axis = 16;

// `combine` takes the eight samples under each new one. Where there are fewer, each comes equally often.
template <typename T, typename Combine>
void combine_eights(const Block& fine, glm::ivec3 factors, Block& coarse, const Combine& combine) {
  const T* const samples = fine.as<T>().data();
  const glm::ivec3 last = fine.dims - 1;
  const glm::ivec3 dims = coarse.dims;
  T* next = coarse.as<T>().data();
  for (int z = 0; z < dims.z; ++z) {
    for (int y = 0; y < dims.y; ++y) {
      const glm::ivec3 low = glm::ivec3(0, y, z) * factors;
      const glm::ivec3 high = glm::min(low + factors - 1, last);
      const T *a = samples + fine.index(0, low.y, low.z), *b = samples + fine.index(0, high.y, low.z);
      const T *c = samples + fine.index(0, low.y, high.z), *d = samples + fine.index(0, high.y, high.z);
      for (int i = 0; i <= last.x; i += factors.x) {
        const int j = std::min(i + factors.x - 1, last.x);
        *next++ = combine(std::array{a[i], a[j], b[i], b[j], c[i], c[j], d[i], d[j]});
      }
    }
  }
}

template <typename T>
T mean_of_some(std::span<const T> some) {
  using Sum = std::conditional_t<sizeof(T) == 8, Exact, double>;
  const Sum mean = std::accumulate(some.begin(), some.end(), Sum{0}) / static_cast<Sum>(some.size());
  return static_cast<T>(std::is_integral_v<T> ? std::rint(mean) : mean);
}

template <typename T>
T commonest_of(std::span<const T> some) {
  T best = some[0];
  ptrdiff_t best_count = 0;
  for (const T value : some) {
    const ptrdiff_t count = std::ranges::count(some, value);
    if (2 * count > std::ssize(some)) return value;
    if (count > best_count || (count == best_count && best == 0)) std::tie(best, best_count) = std::pair(value, count);
  }
  return best;
}

template <typename T>
void halve_as(const Block& fine, glm::ivec3 factors, Reduction reduction, std::span<const Interval> missing,
              Block& coarse) {
  using Eight = std::array<T, 8>;
  const auto each = [&](const auto& combine) { combine_eights<T>(fine, factors, coarse, combine); };
  if constexpr (std::is_integral_v<T> && sizeof(T) <= 4) {
    // Most large volumes come this way.
    if (missing.empty() && reduction != Reduction::commonest) {
      const auto folded = [](const Eight& v, const auto& two) {
        return two(two(two(v[0], v[1]), two(v[2], v[3])), two(two(v[4], v[5]), two(v[6], v[7])));
      };
      if (reduction == Reduction::maximum)
        return each([&](const Eight& v) { return folded(v, [](T a, T b) { return a > b ? a : b; }); });
      if (reduction == Reduction::minimum)
        return each([&](const Eight& v) { return folded(v, [](T a, T b) { return a < b ? a : b; }); });
      return each([&](const Eight& v) {
        const int64_t sum = folded(v, std::plus<int64_t>());
        return static_cast<T>((sum + 3 + (sum >> 3 & 1)) >> 3);
      });
    }
  }
  const auto is_absent = [&, scale = fine.scale](T stored) {
    return is_missing(static_cast<double>(stored) * scale.slope + scale.intercept, missing);
  };
  each([&](Eight values) {
    size_t count = 0;
    for (const T value : values) {
      if (!is_absent(value)) values[count++] = value;
    }
    if (count == 0) return values[0];
    const std::span<const T> some(values.data(), count);
    if (reduction == Reduction::maximum) return std::ranges::max(some);
    if (reduction == Reduction::minimum) return std::ranges::min(some);
    if (reduction == Reduction::commonest) return commonest_of(some);
    const T mean = mean_of_some(some);
    return is_absent(mean) ? some[0] : mean;
  });
}

void halve_half_floats(const Block& fine, glm::ivec3 factors, Reduction reduction, std::span<const Interval> missing,
                       Block& coarse) {
  Block wide(fine.dims, ScalarType::float64, fine.scale), result(coarse.dims, wide.type, wide.scale);
  to_doubles(fine.type, {}, fine.at(0), wide.as<double>());
  halve_as<double>(wide, factors, reduction, missing, result);
  std::ranges::transform(result.as<double>(), coarse.as<uint16_t>().begin(),
                         [](double value) { return glm::packHalf1x16(static_cast<float>(value)); });
}

}  // namespace

std::vector<Level> all_levels(const GridInfo& grid) {
  std::vector<Level> levels{{grid.dims}};
  levels.insert(levels.end(), grid.coarse_levels.begin(), grid.coarse_levels.end());
  for (Level level = levels.back();; levels.push_back(level)) {
    const glm::bvec3 is_long = glm::greaterThan(level.dims, glm::ivec3(longest_unhalved_axis));
    if (!glm::any(is_long)) return levels;
    const glm::dvec3 steps = glm::mix(glm::dvec3(INFINITY), glm::abs(grid.spacing() * level.scale), is_long);
    const double finest = std::min({steps.x, steps.y, steps.z});
    for (int axis = 0; axis < 3; ++axis) {
      if (!is_long[axis] || steps[axis] > 1.5 * finest) continue;
      level.dims[axis] -= level.dims[axis] / 2;
      level.offset[axis] += level.scale[axis] / 2;
      level.scale[axis] *= 2;
    }
  }
}

Level with_whole_periods(Level level, glm::ivec3 dims, glm::bvec3 periodic) {
  for (int axis = 0; axis < 3; ++axis) {
    if (!periodic[axis]) continue;
    level.scale[axis] = 1.0 * dims[axis] / level.dims[axis];
    level.offset[axis] = (level.scale[axis] - 1) / 2;
  }
  return level;
}

Block halved(const Block& fine, glm::ivec3 factors, Reduction reduction, std::span<const Interval> missing) {
  if (fine.scale.slope < 0 && reduction >= Reduction::maximum)
    reduction = reduction == Reduction::maximum ? Reduction::minimum : Reduction::maximum;
  // In the order of ScalarType.
  constexpr std::array by_type{halve_as<uint8_t>,  halve_as<int8_t>,  halve_as<uint16_t>, halve_as<int16_t>,
                               halve_as<uint32_t>, halve_as<int32_t>, halve_as<uint64_t>, halve_as<int64_t>,
                               halve_half_floats,  halve_as<float>,   halve_as<double>};
  Block coarse((fine.dims + factors - 1) / factors, fine.type, fine.scale);
  by_type[static_cast<size_t>(fine.type)](fine, factors, reduction, missing, coarse);
  return coarse;
}

}  // namespace splinecast
