#include "spline/array_jobs.h"

#include "data/scalar_type.h"
#include "platform/parallel.h"
#include "spline/line_bundles.h"

namespace splinecast {
namespace array_kernels {
namespace {

using namespace line_bundles;
using std::floor, std::fmax, std::fmod;

bool has_float_results(const ArrayJob& job) { return ScalarType{job.result_type} == ScalarType::float32; }

struct Maths {
  SCALAR_IS(double)
#define UNROLLED _Pragma("GCC unroll 6")
#define ADD_TO(place, value) (*(place) += (value))
#include "arrays/interpolate.h"
};

// So that a few points in a large array of another type need no copy of it.
struct AnyArray {
  const void* data;
  ScalarType type;

  double operator[](ptrdiff_t i) const {
    const auto as = [&](auto number) { return static_cast<double>(static_cast<const decltype(number)*>(data)[i]); };
    switch (type) {
      case ScalarType::float32:
        return as(float{});
      case ScalarType::int8:
        return as(int8_t{});
      case ScalarType::uint8:
        return as(uint8_t{});
      case ScalarType::int16:
        return as(int16_t{});
      case ScalarType::uint16:
        return as(uint16_t{});
      case ScalarType::int32:
        return as(int32_t{});
      case ScalarType::uint32:
        return as(uint32_t{});
      case ScalarType::int64:
        return as(int64_t{});
      default:
        return as(uint64_t{});
    }
  }
};

// Calls `work(constant)` with the one of `values` that equals `value`.
template <int... values, typename Work>
void as_constant(int value, const Work& work) {
  ((value == values ? work(std::integral_constant<int, values>()) : void()), ...);
}

template <typename Work>
void with_order_and_axes(const ArrayJob& job, const Work& work) {
  as_constant<0, 1, 3, 5>(job.order,
                          [&](auto order) { as_constant<1, 2, 3>(job.axes, [&](auto axes) { work(order, axes); }); });
}

template <int order, int axes, typename Array>
[[gnu::flatten]] void interpolate_range(const ArrayJob& job, const Array& array, size_t begin, size_t end) {
  const bool derives = job.derivatives[0] + job.derivatives[1] + job.derivatives[2] > 0;
  Maths maths;
  for (size_t i = begin; i < end; ++i) {
    const double value =
        maths.interpolate_at<order, axes>(job, job.mode, derives, array, maths.position_of<axes>(job, job.source, i));
    if (has_float_results(job)) {
      static_cast<float*>(job.results)[i] = static_cast<float>(value);
    } else {
      static_cast<double*>(job.results)[i] = value;
    }
  }
}

template <int order, typename Result>
void resample_rows(const ArrayJob& job, int threads) {
  const size_t count = job.dims[1], inner = job.dims[2], places = job.result_dims[1];
  std::vector<Maths::AxisTaps<order>> all_taps(places);
  for (size_t i = 0; i < places; ++i)
    all_taps[i] =
        Maths().axis_taps<order>(job.mode, static_cast<const double*>(job.positions)[i] + job.shift, count, 0);
  const std::vector<double> beyond(job.mode == BEYOND_GRID_CONSTANT ? inner : 0, job.cval);
  const auto resample = [&](size_t begin, size_t end) {
    for (size_t row = begin, outer = begin / places, place = begin % places; row < end; ++row) {
      const Maths::AxisTaps<order> taps = all_taps[place];
      const double* from[order + 1];
      for (int k = 0; k <= order; ++k) {
        from[k] = taps.index[k] < 0 ? beyond.data()
                                    : static_cast<const double*>(job.array) + (outer * count + taps.index[k]) * inner;
      }
      Result* __restrict to = static_cast<Result*>(job.results) + row * inner;
      for (size_t i = 0; i < inner; ++i) {
        double sum = 0;
        for (int k = 0; k <= order; ++k) sum += from[k][i] * taps.weight[k];
        to[i] = static_cast<Result>(sum);
      }
      if (++place == places) place = 0, ++outer;
    }
  };
  parallel_for(job.dims[0] * places, (1 << 17) / inner, resample, threads);
}

}  // namespace
}  // namespace array_kernels

void filter_lines(const ArrayJob& job, int threads) {
  using namespace array_kernels;
  // Along the last axis the lines are the outer ones; otherwise each outer place has a sheet of them.
  const size_t count = job.dims[1], inner = job.dims[2];
  const size_t sheets = inner == 1 ? 1 : job.dims[0], lines = inner == 1 ? job.dims[0] : inner;
  constexpr size_t lines_in_a_part = 16 * bundle_lines;
  const size_t parts = (lines - 1) / lines_in_a_part + 1;
  const Pair stride = inner == 1 ? Pair(count, 1) : Pair(1, inner);
  const auto filter_parts = [&](size_t begin, size_t end) {
    for (size_t part = begin; part < end; ++part) {
      const size_t line = part % parts * lines_in_a_part;
      double* first = static_cast<double*>(job.array) + part / parts * count * inner + line * stride.x;
      in_bundles(first, stride, {std::min(lines_in_a_part, lines - line), count}, 0, [&](Lanes<double>* bundle) {
        Prefilter<double>().prefilter(bundle, job.order == 5 ? FILTER_QUINTIC : FILTER_CUBIC,
                                      {0, 1, static_cast<int>(count), job.edge});
      });
    }
  };
  parallel_for(sheets * parts, (1 << 16) / (count * std::min(lines, lines_in_a_part)), filter_parts, threads);
}

void interpolate_points(const ArrayJob& job, int threads) {
  using namespace array_kernels;
  with_order_and_axes(job, [&](auto order, auto axes) {
    const auto interpolate = [&](size_t begin, size_t end) {
      ScalarType{job.type} == ScalarType::float64
          ? interpolate_range<order(), axes()>(job, static_cast<const double*>(job.array), begin, end)
          : interpolate_range<order(), axes()>(job, AnyArray{job.array, ScalarType{job.type}}, begin, end);
    };
    parallel_for(job.count, 1 << 13, interpolate, threads);
  });
}

void splat_points(const ArrayJob& job) {
  using namespace array_kernels;
  Maths maths;
  with_order_and_axes(job, [&](auto order, auto axes) {
    for (ptrdiff_t i = 0; i < job.count; ++i)
      maths.splat_at<order(), axes()>(job, maths.position_of<axes()>(job, job.source, i),
                                      static_cast<double*>(job.results)[i]);
  });
}

void resample_axis(const ArrayJob& job, int threads) {
  using namespace array_kernels;
  as_constant<3, 5>(job.order, [&](auto order) {
    has_float_results(job) ? resample_rows<order(), float>(job, threads) : resample_rows<order(), double>(job, threads);
  });
}

}  // namespace splinecast
