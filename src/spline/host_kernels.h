// The kernels' source as C++, and their parameter blocks. Only .cpp files that do the maths include it.
#pragma once

#include "prelude_simd.h"
#include "spline/block_spline.h"
#include "spline/points.h"

namespace splinecast::host_kernels {

using namespace simd_language;

#include "core/extremes.h"
#include "core/locate.h"
#include "core/marks.h"
#include "params/particles.h"

inline bool has_mark(double coefficient) { return (std::bit_cast<uint64_t>(coefficient) & 1) != 0; }
inline double with_mark(double coefficient, bool missing) {
  return std::bit_cast<double>((std::bit_cast<uint64_t>(coefficient) & ~uint64_t{1}) | (missing ? 1 : 0));
}

// The slots and defines of a kernel are members here.
#define RESOURCES int /*resources*/
#define PASS 0
#define FETCH FETCH_BUFFER
#define JETS 1

template <typename T>
struct Jets {
  SCALAR_IS(T)
  const T* grid = nullptr;
  int HOLES = 0;
  int COMPONENTS = 1;
  const double* shares = nullptr;

#include "core/jet.h"
#include "core/mixture.h"
#include "params/relaxation.h"

  Stop* stops = nullptr;
  RelaxParams params{};

#include "core/relaxation.h"
};

template <typename T>
Jets<T> jets_of(const SplineGridOf<T>& spline, const double* shares = nullptr) {
  const auto components = static_cast<int>(spline.coefficients.size() / voxel_count(spline.size));
  return {spline.coefficients.data(), spline.has_holes, components, shares};
}

// The taps of one component's cells. Unlike a device's, these indices have 64 bits.
struct Coefficients {
  const float* cell_zero;  // the first tap of cell (0, 0, 0)
  ptrdiff_t row;
  ptrdiff_t plane;
  bool has_holes;
  BlockSpline::Cursor* blocks = nullptr;  // in place of `cell_zero`

  explicit Coefficients(BlockSpline::Cursor& cursor)
      : cell_zero(nullptr), row(BlockSpline::block_taps), plane(row * row), has_holes(true), blocks(&cursor) {}
  explicit Coefficients(const SplineGrid& grid)
      : row(grid.size.x), plane(row * grid.size.y), has_holes(grid.has_holes) {
    cell_zero = grid.coefficients.data() + (PADDING - 1) * (plane + row + 1);
  }

  Taps held_taps(ivec3 cell) const {
    const float* first = blocks ? blocks->first_tap(cell) : cell_zero + cell.z * plane + cell.y * row + cell.x;
#define HOST_ROW(j, k) load4(first + (k) * plane, (j) * row)
    Taps taps;
    LOAD_TAPS(taps, HOST_ROW);
#undef HOST_ROW
    return taps;
  }
};

// `Source` is Coefficients or Jets, as core/potential.h chooses on a device.
template <typename Source>
struct Integrator {
  static constexpr bool holds_taps = std::is_same_v<Source, Coefficients>;
  Source source;

  Taps held_taps(RESOURCES, ivec3 /*size*/, ivec3 cell) {
    if constexpr (holds_taps) return source.held_taps(cell);
    return zero_taps();
  }

  vec4 potential_at(RESOURCES, int kind, ivec3 size, const Taps& held, ivec3 cell, vec3 t, address particle) {
    if constexpr (holds_taps) {
      return source.has_holes && is_missing(held, t) ? no_field() : field_of(kind, interpolate(kind, held, t));
    } else {
      const auto stencil = source.stencil_at(kind, size, cell, converted<typename Source::scalar>(t));
      return converted<float>(source.mixed_jet(PASS, kind, stencil, particle).field);
    }
  }

#include "core/integrator.h"
};

#undef JETS
#undef FETCH
#undef PASS
#undef RESOURCES

inline real3 as_real3(glm::dvec3 v) { return {v.x, v.y, v.z}; }
inline Location locate(const Placement& placement, glm::dvec3 p) { return locate(placement, p.x, p.y, p.z); }
inline vec4 as_vec4(glm::vec3 v, float w = 0) { return {v.x, v.y, v.z, w}; }
template <typename T, int components>
glm::dvec3 as_dvec3(const Vector<T, components>& v) {
  return {v.x, v.y, v.z};
}

// For fractions of the type T.
template <typename T = float>
Placement placement_of(const GridGeometry& geometry, Coordinates coordinates) {
  const bool world = coordinates == Coordinates::world;
  const glm::dmat3 axes = world ? geometry.voxel_from_world : geometry.voxel_from_index;
  const glm::dvec3 walls = geometry.walls();
  const glm::dvec3 dims = geometry.dims;
  // The box ends just short, so that `nearest` never rounds up to the padding, nor a period to the cell past the last.
  const glm::dvec3 high = dims - 0.5 * walls - (std::is_same_v<T, float> ? glm::dvec3(6e-8) : dims * 0x1p-52);
  return {.origin = as_real3(world ? geometry.origin : glm::dvec3(0)),
          .by_x = as_real3(axes[0]),
          .by_y = as_real3(axes[1]),
          .by_z = as_real3(axes[2]),
          .period = as_real3((1.0 - walls) * dims),
          .inverse_period = as_real3((1.0 - walls) / dims),
          .low = as_real3(-0.5 * walls),
          .high = as_real3(high),
          .walls = as_real3(walls)};
}

// Takes a gradient per voxel to one per `length` world units.
template <typename T>
typename Jets<T>::Matrix world_gradient_of(const GridGeometry& geometry, double length = 1) {
  const glm::mat<3, 3, T> m = glm::transpose(geometry.voxel_from_world) * length;
  return {{m[0].x, m[0].y, m[0].z}, {m[1].x, m[1].y, m[1].z}, {m[2].x, m[2].y, m[2].z}};
}

// `work` and all that it calls are compiled into each of these.
template <typename Work>
[[gnu::flatten]] void run_portably(const Work& work) {
  work();
}

#if defined(__x86_64__)
template <typename Work>
[[gnu::flatten, gnu::target("avx2,fma")]] void run_with_avx2(const Work& work) {
  work();
}
#endif

template <typename Work>
void run_on_best_instructions(const Work& work) {
#if defined(__x86_64__)
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return run_with_avx2(work);
#endif
  run_portably(work);
}

// Calls `work(kind)`, compiled for that one FILTER_ constant and for the best instructions that this CPU has.
template <typename Work>
void run_specialised(Filter filter, const Work& work) {
  switch (filter) {
    case Filter::catmull_rom:
      return run_on_best_instructions([&] { work(FILTER_CATMULL_ROM); });
    case Filter::quintic:
      return run_on_best_instructions([&] { work(FILTER_QUINTIC); });
    case Filter::linear:
      return run_on_best_instructions([&] { work(FILTER_LINEAR); });
    case Filter::nearest:
      return run_on_best_instructions([&] { work(FILTER_NEAREST); });
    case Filter::log_cubic:
      return run_on_best_instructions([&] { work(FILTER_LOG_CUBIC); });
    default:  // `bspline` differs from `cubic` only in its coefficients
      return run_on_best_instructions([&] { work(FILTER_CUBIC); });
  }
}

}  // namespace splinecast::host_kernels
