// Splines of an array that has no padding, as scipy.ndimage defines them. This is C++, for the CPU and for CUDA.
#include "arrays/job.h"
#include "core/basis.h"

// A position after the mode has brought it to the array.
struct Folded {
  double position;
  int slope;  // of that: 1, -1 or 0
  bool inside;
};

// A position may stay up to one sample beyond an end, where its taps go on by the mode. Which of two mirror images it
// becomes matters to order 0, which rounds halves up.
FUNCTION Folded fold(int mode, double x, double count) {
  const double last = count - 1;
  if (x >= 0 && x <= last) return {x, 1, true};
  const double nothing = 0 * x;  // or NaN, if x is not finite
  if (mode == BEYOND_GRID_CONSTANT || mode == BEYOND_NEAREST)
    return {nothing + (x < -8 ? -8 : x > last + 8 ? last + 8 : x), 1, true};
  if (mode == BEYOND_CONSTANT || nothing != 0) return {0, 0, false};
  if (count == 1) return {0, 0, true};
  if (mode == BEYOND_WRAP) return {x < 0 ? fmod(x, last) + last : fmod(x, last), 1, true};
  if (mode == BEYOND_GRID_WRAP) {
    const double rest = fmod(x, count);
    return {rest <= -1 || (x > -1 && x < 0) ? rest + count : rest, 1, true};
  }
  const double period = mode == BEYOND_MIRROR ? 2 * last : 2 * count;
  const double gap = mode == BEYOND_MIRROR ? 0 : 1;
  if (x < -period || x >= period) x = fmod(x, period);
  if (x >= 0) return x < count ? Folded{x, 1, true} : Folded{period - x - gap, -1, true};
  const bool beyond_image = mode == BEYOND_MIRROR ? x <= -last : x < -count;
  return beyond_image ? Folded{x + period, 1, true} : Folded{-x - gap, -1, true};
}

// The sample that stands at the index `i`, a few beyond an end at most; -1 for `cval`.
FUNCTION int sample_at(int mode, int i, int count) {
  if (i >= 0 && i < count) return i;
  if (mode == BEYOND_GRID_CONSTANT) return -1;
  if (mode == BEYOND_NEAREST || count == 1) return i < 0 ? 0 : count - 1;
  while (i < 0 || i >= count) {
    const int gap = mode == BEYOND_REFLECT ? 1 : 0;
    i = mode == BEYOND_GRID_WRAP ? (i < 0 ? i + count : i - count) : i < 0 ? -i - gap : 2 * count - 2 + gap - i;
  }
  return i;
}

template <int order>
struct AxisTaps {
  int index[order + 1];
  scalar weight[order + 1];
  bool inside;
};

template <int order>
FUNCTION AxisTaps<order> axis_taps(int mode, double position, int count, int derivative) {
  const Folded folded = fold(mode, position, count);
  const double cell = floor(fmax(order == 0 ? folded.position + 0.5 : folded.position, -8.0));
  const int kind = order == 5 ? FILTER_QUINTIC : order == 3 ? FILTER_CUBIC : FILTER_LINEAR;
  const Basis basis = basis_at(kind, scalar(folded.position - cell));
  const Row row = derivative == 0 ? basis.value : derivative == 1 ? basis.slope : basis.curve;
  AxisTaps<order> taps;
  taps.inside = folded.inside;
  UNROLLED for (int i = 0; i <= order; ++i) {
    taps.index[i] = sample_at(mode, int(cell) - order / 2 + i, count);
    taps.weight[i] = order == 0 ? scalar(derivative == 0) : tap_of(row, order == 1 ? i + 1 : i);
    if (derivative == 1) taps.weight[i] *= folded.slope;
  }
  // To the last bit, since a half is rounded one way or the other in an integer result.
  if (order == 1 && derivative == 0) taps.weight[order] = 1 - taps.weight[0];
  return taps;
}

struct Position {
  double along[3];
};

FUNCTION Position position_of_index(const ArrayJob& job, int source, address a, address b, address c) {
  const address index[3] = {a, b, c};
  const address starts[3] = {0, job.result_dims[0], job.result_dims[0] + job.result_dims[1]};
  Position position;
  UNROLLED for (int axis = 0; axis < 3; ++axis) {
    const double* row = job.matrix[axis];
    position.along[axis] = source == FROM_AXES ? static_cast<const double*>(job.positions)[starts[axis] + index[axis]]
                                               : double(a) * row[0] + double(b) * row[1] + double(c) * row[2] + row[3];
  }
  return position;
}

template <int axes>
FUNCTION Position position_of(const ArrayJob& job, int source, address i) {
  if (source >= FROM_MATRIX) {
    const address row = i / job.result_dims[2], plane = row / job.result_dims[1];
    return position_of_index(job, source, plane, row - plane * job.result_dims[1], i - row * job.result_dims[2]);
  }
  Position position{};
  UNROLLED for (int axis = 0; axis < axes; ++axis) {
    const address at = axis * job.count + i;
    position.along[3 - axes + axis] = source == FROM_FLOATS ? static_cast<const float*>(job.positions)[at]
                                                            : static_cast<const double*>(job.positions)[at];
  }
  return position;
}

// The taps of one point along each axis.
template <int order, int axes>
struct Neighbourhood {
  static constexpr int planes = axes > 2 ? order + 1 : 1, rows = axes > 1 ? order + 1 : 1;
  AxisTaps<order> taps[3];
  bool inside;
};

template <int order, int axes>
FUNCTION Neighbourhood<order, axes> neighbourhood_of(const ArrayJob& job, int mode, bool derives, Position position) {
  Neighbourhood<order, axes> around;
  around.inside = true;
  UNROLLED for (int axis = 0; axis < 3; ++axis) {
    around.taps[axis] = axis < 3 - axes ? AxisTaps<order>{{0}, {1}, true}
                                        : axis_taps<order>(mode, position.along[axis] + job.shift, int(job.dims[axis]),
                                                           derives ? job.derivatives[axis] : 0);
    around.inside = around.inside && around.taps[axis].inside;
  }
  return around;
}

// `Array` is a pointer, or acts like one.
template <int order, int axes, typename Array>
FUNCTION scalar interpolate_at(const ArrayJob& job, int mode, bool derives, const Array& array, Position position) {
  const Neighbourhood<order, axes> around = neighbourhood_of<order, axes>(job, mode, derives, position);
  if (!around.inside) return derives ? 0 : scalar(job.cval);
  const AxisTaps<order>&a = around.taps[0], &b = around.taps[1], &c = around.taps[2];
  scalar sum = 0;
  UNROLLED for (int i = 0; i < around.planes; ++i) {
    UNROLLED for (int j = 0; j < around.rows; ++j) {
      const address start = a.index[i] * job.strides[0] + b.index[j] * job.strides[1];
      scalar row = 0;
      UNROLLED for (int k = 0; k <= order; ++k) {
        const bool beyond = mode == BEYOND_GRID_CONSTANT && (a.index[i] | b.index[j] | c.index[k]) < 0;
        const scalar tap = beyond ? scalar(job.cval) : scalar(array[start + c.index[k] * job.strides[2]]);
        // Order 1 multiplies in SciPy's order, for the same last bit.
        if (order == 1) sum += tap * a.weight[i] * b.weight[j] * c.weight[k];
        row += tap * c.weight[k];
      }
      if (order != 1) sum += row * (a.weight[i] * b.weight[j]);
    }
  }
  return sum;
}

// The transpose of that: adds `value`, times each tap's weight, to the tap.
template <int order, int axes>
FUNCTION void splat_at(const ArrayJob& job, Position position, scalar value) {
  const Neighbourhood<order, axes> around = neighbourhood_of<order, axes>(job, job.mode, true, position);
  const AxisTaps<order>&a = around.taps[0], &b = around.taps[1], &c = around.taps[2];
  for (int i = 0; i < around.planes && around.inside; ++i) {
    for (int j = 0; j < around.rows; ++j) {
      for (int k = 0; k <= order; ++k) {
        if ((a.index[i] | b.index[j] | c.index[k]) < 0) continue;
        const address at = a.index[i] * job.strides[0] + b.index[j] * job.strides[1] + c.index[k] * job.strides[2];
        ADD_TO(static_cast<scalar*>(job.array) + at, value * a.weight[i] * b.weight[j] * c.weight[k]);
      }
    }
  }
}
