#include "spline/cpu_sampler.h"

#include <atomic>
#include <bit>

#include "platform/parallel.h"
#include "spline/host_kernels.h"

namespace splinecast {
namespace host_kernels {
namespace {

// Points are located a block at a time, so that the taps of later ones can be on their way from memory.
constexpr size_t block_points = 128;
constexpr size_t prefetch_distance = 6;

// A cubic filter's four weights and four slopes as polynomials in t, so that all eight take three multiply-adds.
class WeightPolynomials {
 public:
  using Eight [[gnu::vector_size(32)]] = float;

  explicit WeightPolynomials(int kind) {
    const vec4 rise = weights(kind, 1) - weights(kind, 0);
    const vec4 linear = slopes(kind, 0);
    const vec4 square = rise * 3 - linear * 2 - slopes(kind, 1);
    const vec4 cube = linear + slopes(kind, 1) - rise * 2;
    powers_[0] = joined(weights(kind, 0), linear);
    powers_[1] = joined(linear, square * 2);
    powers_[2] = joined(square, cube * 3);
    powers_[3] = joined(cube, splat4(0));
  }

  void evaluate(float t, vec4 (&weights_and_slopes)[2]) const {
    const Eight all = ((powers_[3] * t + powers_[2]) * t + powers_[1]) * t + powers_[0];
    std::memcpy(weights_and_slopes, &all, sizeof all);
  }

 private:
  static Eight joined(vec4 a, vec4 b) { return __builtin_shufflevector(a.lanes, b.lanes, 0, 1, 2, 3, 4, 5, 6, 7); }

  Eight powers_[4];
};

struct Block {
  const float* first_taps[block_points];  // null outside the box
  vec3 fractions[block_points];
  alignas(32) vec4 factors[block_points][3][2];  // by axis: weights, slopes

  vec4 field(int kind, const Coefficients& grid, size_t i) const {
    const Taps taps = load_taps_from(grid, first_taps[i]);
    if (grid.has_holes && is_missing(taps, fractions[i])) return no_field();
    if (kind >= FILTER_LINEAR) return interpolate(kind, taps, fractions[i]);
    const auto& [x, y, z] = factors[i];
    return field_of(kind, weigh_taps(taps, x[0], x[1], y[0], y[1], z[0], z[1]));
  }
};

// Out of line, the compiler would drop this as having no effect.
[[gnu::always_inline]] inline void prefetch_taps(int kind, const Coefficients& grid, const float* first) {
  const int skipped = kind >= FILTER_LINEAR ? 1 : 0;
#pragma GCC unroll 4
  for (int k = skipped; k < 4 - skipped; ++k) {
#pragma GCC unroll 4
    for (int j = skipped; j < 4 - skipped; ++j) {
      __builtin_prefetch(first + k * grid.plane + j * grid.row);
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
    const Coding* coding = sink.decoder(sampler.geometry().coding);
    const WeightPolynomials polynomials(kind);
    Block block;
    for (size_t start = begin; start < end; start += block_points) {
      const size_t count = std::min(block_points, end - start);
      for (size_t i = 0; i < count; ++i) {
        const glm::dvec3 point = points[start + i];
        const Location at = locate(placement, point.x, point.y, point.z);
        block.first_taps[i] = at.inside ? grid.first_tap(at.cell) : nullptr;
        block.fractions[i] = at.t;
      }
      for (size_t i = 0; i < count && kind < FILTER_LINEAR; ++i) {
        polynomials.evaluate(block.fractions[i].x, block.factors[i][0]);
        polynomials.evaluate(block.fractions[i].y, block.factors[i][1]);
        polynomials.evaluate(block.fractions[i].z, block.factors[i][2]);
      }
      for (size_t i = 0; i < count; ++i) {
        const size_t ahead = i + prefetch_distance;
        if (ahead < count && far_apart(block.first_taps[ahead], block.first_taps[ahead - 1])) {
          prefetch_taps(kind, grid, block.first_taps[ahead]);
        }
        vec4 result = no_field();
        if (block.first_taps[i] != nullptr) {
          result = per_world_unit(world_gradient, block.field(kind, grid, i));
        } else {
          ++outside;
        }
        sink.put(start + i, std::bit_cast<Sample>(result.lanes), coding);
      }
    }
  });
  return outside;
}

}  // namespace
}  // namespace host_kernels

CpuSampler::CpuSampler(const Volume& volume, Filter filter, Edges edges)
    : CpuSampler(view_of(volume, edges, filter), filter) {}

CpuSampler::CpuSampler(const SampleRows& samples, const GridGeometry& geometry, Filter filter)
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
