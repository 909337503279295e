#include "forces/cpu_sampler.h"

#include <atomic>
#include <bit>
#include <limits>

#include "base/parallel.h"
#include "forces/host_kernels.h"

namespace splinecast {
namespace host_kernels {
namespace {

// Points are located a block at a time, so that the taps of later ones can be on their way from memory.
constexpr size_t block_points = 256;
constexpr size_t prefetch_distance = 6;

struct Block {
  const float* first_taps[block_points];  // null outside the box
  vec3 fractions[block_points];
};

void prefetch_taps(int kind, const Coefficients& grid, const float* first) {
  const int skipped = kind >= FILTER_LINEAR ? 1 : 0;
#pragma GCC unroll 4
  for (int k = skipped; k < 4 - skipped; ++k) {
#pragma GCC unroll 4
    for (int j = skipped; j < 4 - skipped; ++j) {
      // A row may straddle two cache lines.
      __builtin_prefetch(first + k * grid.plane + j * grid.row);
      __builtin_prefetch(first + k * grid.plane + j * grid.row + 3);
    }
  }
}

// A point a few cells along the row from the one before it finds its taps in the cache.
bool far_apart(const float* a, const float* b) { return a != nullptr && (b == nullptr || std::abs(a - b) > 8); }

size_t sample_range(const CpuSampler& sampler, const Points& all_points, const SampleSink& whole_sink, size_t begin,
                    size_t end) {
  size_t outside = 0;
  run_specialised(sampler.filter(), [&](int kind) {
    // Local copies, which no store to the results can alias.
    const Points points = all_points;
    const SampleSink sink = whole_sink;
    const Coefficients grid(sampler.grid());
    const Placement placement = placement_of(sampler.geometry(), points.coordinates);
    const Covector world_gradient = world_gradient_of(sampler.geometry());
    Block block;
    for (size_t start = begin; start < end; start += block_points) {
      const size_t count = std::min(block_points, end - start);
      for (size_t i = 0; i < count; ++i) {
        const glm::dvec3 point = points[start + i];
        const Location at = locate(placement, point.x, point.y, point.z);
        block.first_taps[i] = at.inside ? grid.first_tap(at.cell) : nullptr;
        block.fractions[i] = at.t;
      }
      for (size_t i = 0; i < count; ++i) {
        const size_t ahead = i + prefetch_distance;
        if (ahead < count && far_apart(block.first_taps[ahead], block.first_taps[ahead - 1])) {
          prefetch_taps(kind, grid, block.first_taps[ahead]);
        }
        vec4 result = splat4(std::numeric_limits<float>::quiet_NaN());
        if (const float* first = block.first_taps[i]) {
          result = per_world_unit(world_gradient, interpolate(kind, load_taps_from(grid, first), block.fractions[i]));
        } else {
          ++outside;
        }
        sink.put(start + i, std::bit_cast<Sample>(result.lanes));
      }
    }
  });
  return outside;
}

}  // namespace
}  // namespace host_kernels

CpuSampler::CpuSampler(const Volume& volume, Filter filter, Edges edges)
    : CpuSampler(volume.samples, GridGeometry(volume, edges), filter) {}

CpuSampler::CpuSampler(std::span<const float> samples, const GridGeometry& geometry, Filter filter)
    : geometry_(geometry), filter_(filter), grid_(make_spline_grid(samples, geometry.dims, filter, geometry.edges)) {}

Sample CpuSampler::at(glm::dvec3 point, Coordinates coordinates) const {
  Sample result{};
  host_kernels::sample_range(*this, Points({&point, 1}, coordinates), {.samples = &result}, 0, 1);
  return result;
}

std::vector<Sample> CpuSampler::sample(std::span<const glm::dvec3> points, Coordinates coordinates, int threads) const {
  std::vector<Sample> results(points.size());
  sample(Points(points, coordinates), {.samples = results.data()}, threads);
  return results;
}

size_t CpuSampler::sample(const Points& points, const SampleSink& sink, int threads) const {
  // Enough work to be worth a thread's start.
  constexpr size_t grain = 1 << 13;
  if (points.count <= grain) return host_kernels::sample_range(*this, points, sink, 0, points.count);
  std::atomic<size_t> outside = 0;
  parallel_for(
      points.count, grain,
      [&](size_t begin, size_t end) { outside += host_kernels::sample_range(*this, points, sink, begin, end); },
      threads);
  return outside;
}

}  // namespace splinecast
