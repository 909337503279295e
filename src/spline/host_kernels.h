// The kernels' source as C++, and their parameter blocks. Only this folder's .cpp files include it.
#pragma once

#include "prelude_simd.h"
#include "spline/block_spline.h"
#include "spline/points.h"

namespace splinecast::host_kernels {

using namespace simd_language;

#include "core/locate.h"
#include "core/marks.h"

// Unlike a device's, these indices have 64 bits.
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
  const float* first_tap(ivec3 cell) const { return cell_zero + cell.z * plane + cell.y * row + cell.x; }
};

inline Taps load_taps_from(const Coefficients& grid, const float* first) {
#define HOST_ROW(j, k) load4(first + (k)*grid.plane, (j)*grid.row)
  Taps taps;
  LOAD_TAPS(taps, HOST_ROW);
#undef HOST_ROW
  return taps;
}

inline Taps load_taps(const Coefficients& grid, ivec3 /*size*/, ivec3 cell) {
  return load_taps_from(grid, grid.blocks ? grid.blocks->first_tap({cell.x, cell.y, cell.z}) : grid.first_tap(cell));
}
inline vec4 sample_taps(const Coefficients& grid, int kind, const Taps& taps, vec3 t) {
  return grid.has_holes && is_missing(taps, t) ? no_field() : interpolate(kind, taps, t);
}

#define RESOURCES const Coefficients& grid
#define PASS grid
#define FETCH FETCH_BUFFER
#include "core/integrator.h"
#undef FETCH
#undef PASS
#undef RESOURCES

inline real3 as_real3(glm::dvec3 v) { return {v.x, v.y, v.z}; }
inline vec4 as_vec4(glm::vec3 v, float w = 0) { return {v.x, v.y, v.z, w}; }
inline glm::dvec3 as_dvec3(const real3& v) { return {v.x, v.y, v.z}; }

inline Placement placement_of(const GridGeometry& geometry, Coordinates coordinates) {
  const bool world = coordinates == Coordinates::world;
  const glm::dmat3 axes = world ? geometry.voxel_from_world : geometry.voxel_from_index;
  const glm::dvec3 walls = geometry.walls();
  const glm::dvec3 dims = geometry.dims;
  // The box ends just short, so that `nearest` never rounds up to the padding, nor a period to the cell past the last.
  const glm::dvec3 high = dims - 0.5 * walls - 6e-8;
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

inline Covector world_gradient_of(const GridGeometry& geometry) {
  const glm::dmat3 columns = glm::transpose(geometry.voxel_from_world);
  return {as_vec4(columns[0]), as_vec4(columns[1]), as_vec4(columns[2])};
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
