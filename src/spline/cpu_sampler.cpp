#include "spline/cpu_sampler.h"

#include <atomic>
#include <numeric>

#include "platform/parallel.h"
#include "spline/host_kernels.h"

namespace splinecast {
namespace host_kernels {
namespace {

// Points are located a block at a time, so that what later ones need can be on its way from memory.
constexpr size_t block_points = 128;
constexpr size_t prefetch_distance = 6;

// Some of a call's points, for one thread.
struct Batch {
  const CpuSampler& sampler;
  Points points;
  SampleSink sink;
  size_t begin, end;
  std::vector<uint32_t> order;  // counted from `begin`; empty for the order given

  size_t point(size_t i) const { return begin + (order.empty() ? i : order[i]); }
};

// Whether the points jump about in a grid that is too large for the cache.
bool is_scattered(const CpuSampler& sampler, const Points& points) {
  constexpr size_t trials = 64;
  const GridGeometry& geometry = sampler.geometry();
  const size_t cells = voxel_count(geometry.dims);
  if (cells * geometry.components() < (1 << 22) || points.count < std::max<size_t>(cells / 256, 1 << 12)) return false;
  const Placement placement = placement_of(geometry, points.coordinates);
  size_t jumps = 0;
  for (size_t i = 1; i < points.count; i += points.count / trials) {
    const Location a = locate(placement, points[i - 1]), b = locate(placement, points[i]);
    jumps += a.inside && b.inside && std::abs(a.cell.y - b.cell.y) + std::abs(a.cell.z - b.cell.z) > 8;
  }
  return jumps > trials / 4;
}

// By bundles of 8 x 4 rows, whose taps fit in the cache.
void sort_by_place(Batch& batch) {
  const GridGeometry& geometry = batch.sampler.geometry();
  const Placement placement = placement_of(geometry, batch.points.coordinates);
  const size_t across = geometry.dims.y / 8 + 1;
  std::vector<uint32_t> bins(batch.end - batch.begin), starts(across * (geometry.dims.z / 4 + 1) + 1);
  run_on_best_instructions([&] {
    for (size_t i = 0; i < bins.size(); ++i) {
      const Location at = locate(placement, batch.points[batch.begin + i]);
      bins[i] = at.inside ? at.cell.z / 4 * across + at.cell.y / 8 : 0;
      ++starts[bins[i] + 1];
    }
  });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  batch.order.resize(bins.size());
  for (size_t i = 0; i < bins.size(); ++i) batch.order[starts[bins[i]]++] = i;
}

// Out of line, the compiler would drop these as having no effect.
template <typename T>
[[gnu::always_inline]] inline void prefetch_taps(int kind, const Jets<T>& jets, ivec3 size, ivec3 cell) {
  const auto s = Jets<T>().stencil_at(kind, size, cell, {0, 0, 0});
  const int first = kind >= FILTER_LINEAR ? 1 : 0, end = kind == FILTER_QUINTIC ? 6 : 4 - first;
  for (int c = 0; c < jets.COMPONENTS; ++c) {
    for (int k = first; k < end; ++k) {
#pragma GCC unroll 6
      for (int j = first; j < end; ++j)
        __builtin_prefetch(jets.grid + c * s.whole_grid + s.start + k * s.plane + j * s.row);
    }
  }
}

template <typename T>
[[gnu::always_inline]] inline void prefetch_results(const ResultArrays<T>& arrays, size_t i) {
  if (arrays.values != nullptr) __builtin_prefetch(arrays.values + i);
  if (arrays.gradients != nullptr) __builtin_prefetch(arrays.gradients + i);
  if (arrays.hessians != nullptr) __builtin_prefetch(arrays.hessians + i);
}

// A point a few cells along the row from the one before it finds its taps in the cache.
bool needs_prefetch(const Location& at, const Location& before) {
  return at.inside &&
         (at.cell.y != before.cell.y || at.cell.z != before.cell.z || std::abs(at.cell.x - before.cell.x) > 8);
}

// Works through a block of points one stage at a time. All stages of one point would be a long chain of operations
// that wait for each other. `plain` is for one component with no weights.
template <typename T, bool hessians, bool plain>
class BlockSampling {
 public:
  BlockSampling(const SplineGridOf<T>& spline, const Batch& batch)
      : batch_(batch),
        geometry_(batch.sampler.geometry()),
        jets_(jets_of(spline)),
        prefetches_(spline.coefficients.size() * sizeof(T) > (2 << 20)),
        shares_(block_points * components(), 1),
        sums_(mixes() ? block_points : 0),
        fields_(block_points * results()),
        hessians_(hessians ? fields_.size() : 0) {}

  // Returns how many lay outside the box.
  size_t sample(int kind, size_t start, size_t count) {
    for (size_t i = 0; i < count; ++i) numbers_[i] = batch_.point(start + i);
    const Points points = batch_.points;
    const Placement placement = placement_of<T>(geometry_, points.coordinates);
    for (size_t i = 0; i < count; ++i) {
      if (!batch_.order.empty()) prefetch_arrays(numbers_[i]);
      places_[i] = locate(placement, points[numbers_[i]]);
    }
    for (size_t i = 0; i < count && mixes(); ++i)
      sums_[i] = mixed(geometry_.codings, points.weights + numbers_[i] * components(), &shares_[i * components()]);
    interpolate(kind, count);
    return hand_over(count);
  }

 private:
  size_t components() const { return plain ? 1 : geometry_.components(); }
  bool mixes() const { return !plain && batch_.points.weights != nullptr; }
  size_t results() const { return mixes() ? 1 : components(); }

  [[gnu::always_inline]] void prefetch_arrays(size_t point) const {
    prefetch_results(batch_.sink.floats, point * results());
    prefetch_results(batch_.sink.doubles, point * results());
    if (mixes()) __builtin_prefetch(batch_.points.weights + point * components());
  }

  void interpolate(int kind, size_t count) {
    // Local copies, which no store can alias.
    Jets<T> jets = jets_;
    const ivec3 size = geometry_.padded_size();
    const size_t each = results();
    jets.shares = shares_.data();
    for (size_t i = 0; i < count; ++i) {
      const size_t ahead = i + prefetch_distance;
      if (prefetches_ && ahead < count && needs_prefetch(places_[ahead], places_[ahead - 1]))
        prefetch_taps(kind, jets, size, places_[ahead].cell);
      if (!places_[i].inside) continue;
      const auto stencil = jets.stencil_at(kind, size, places_[i].cell, jets.to_scalar3(places_[i].fraction));
      for (size_t result = 0; result < each; ++result) {
        const auto jet = mixes() ? jets.mixed_jet(0, kind, stencil, i) : jets.component_jet(0, kind, stencil, result);
        fields_[i * each + result] = jet.field;
        if (hessians) hessians_[i * each + result] = jet.hessian;
      }
    }
  }

  size_t hand_over(size_t count) {
    const SampleSink sink = batch_.sink;
    const auto to_world = world_gradient_of<T>(geometry_);
    const size_t each = results();
    size_t outside = 0;
    for (size_t i = 0; i < count; ++i) {
      outside += !places_[i].inside;
      for (size_t result = 0; result < each; ++result) {
        const size_t from = i * each + result, to = numbers_[i] * each + result;
        if (!places_[i].inside) {
          sink.put_missing(to);
          continue;
        }
        const auto jet = jets_.jet_in_world(to_world, {fields_[from], hessians ? hessians_[from] : to_world});
        const Coding& coding = mixes() ? sums_[i] : geometry_.codings[result];
        sink.put(to, as_dvec3(jet.field), jet.field.w, coding);
        const auto& [x, y, z] = jet.hessian;
        if (hessians)
          sink.put_hessian(to, glm::mat<3, 3, T>(x.x, x.y, x.z, y.x, y.y, y.z, z.x, z.y, z.z), coding.scale);
      }
    }
    return outside;
  }

  const Batch& batch_;
  const GridGeometry& geometry_;
  Jets<T> jets_;
  bool prefetches_;
  size_t numbers_[block_points];
  Location places_[block_points];
  std::vector<double> shares_;
  std::vector<Coding> sums_;
  std::vector<Vector<T, 4>> fields_;
  std::vector<typename Jets<T>::Matrix> hessians_;
};

template <bool hessians, bool plain, typename T>
size_t sample_blocks(const SplineGridOf<T>& spline, const Batch& batch) {
  BlockSampling<T, hessians, plain> sampling(spline, batch);
  size_t outside = 0;
  run_specialised(batch.sampler.filter(), [&](int kind) {
    for (size_t done = 0; done < batch.end - batch.begin; done += block_points)
      outside += sampling.sample(kind, done, std::min(block_points, batch.end - batch.begin - done));
  });
  return outside;
}

size_t sample_batch(const Batch& batch) {
  const bool plain = batch.points.weights == nullptr && batch.sampler.geometry().components() == 1;
  const auto sample = [&](const auto& spline) {
    if (batch.sink.wants_hessians())
      return plain ? sample_blocks<true, true>(spline, batch) : sample_blocks<true, false>(spline, batch);
    return plain ? sample_blocks<false, true>(spline, batch) : sample_blocks<false, false>(spline, batch);
  };
  return std::visit(sample, batch.sampler.any_grid());
}

}  // namespace
}  // namespace host_kernels

CpuSampler::CpuSampler(const GridView& grid, Filter filter, Precision precision)
    : geometry_(grid.geometry), filter_(filter) {
  if (precision == Precision::float64) {
    grid_ = make_spline_grid<double>(grid.components, geometry_.dims, filter, geometry_.edges);
  } else {
    grid_ = make_spline_grid<float>(grid.components, geometry_.dims, filter, geometry_.edges);
  }
}

Sample CpuSampler::at(glm::dvec3 point, Coordinates coordinates) const { return sample({&point, 1}, coordinates)[0]; }

std::vector<Sample> CpuSampler::sample(std::span<const glm::dvec3> points, Coordinates coordinates, int threads) const {
  std::vector<Sample> results(points.size());
  sample(Points(points, coordinates), {.samples = results.data()}, threads);
  return results;
}

size_t CpuSampler::sample(const Points& points, const SampleSink& sink, int threads) const {
  // Enough work to be worth a thread's start. Sorted points must be dense enough to share their taps, and
  // few enough to stay in the cache themselves.
  size_t grain = 1 << 13;
  const bool sorts = host_kernels::is_scattered(*this, points);
  if (sorts) {
    const size_t share = points.count / (threads > 0 ? threads : usable_cores()) + 1;
    grain = std::clamp<size_t>(std::min(share, voxel_count(geometry_.dims) / 8), grain, 1 << 21);
  }
  std::atomic<size_t> outside = 0;
  const auto sample_range = [&](size_t begin, size_t end) {
    host_kernels::Batch batch{*this, points, sink, begin, end};
    if (sorts) host_kernels::sort_by_place(batch);
    outside += host_kernels::sample_batch(batch);
  };
  points.count <= grain ? sample_range(0, points.count) : parallel_for(points.count, grain, sample_range, threads);
  return outside;
}

}  // namespace splinecast
