// Prefiltering on the CPU. Lines go through a scratch block in bundles, since one alone would wait for each step of its
// recursion.
#pragma once

#include <vector>

#include "prelude_simd.h"

namespace splinecast::line_bundles {

using namespace simd_language;

#include "core/choices.h"

constexpr size_t bundle_lines = 16;

// A sample of each line.
template <typename T>
struct Lanes {
  using Four [[gnu::vector_size(4 * sizeof(T)), gnu::aligned(16)]] = T;
  Four a, b, c, d;

  Lanes(T all = 0) : Lanes(Four{} + all, Four{} + all, Four{} + all, Four{} + all) {}
  Lanes(const Four& its_a, const Four& its_b, const Four& its_c, const Four& its_d)
      : a(its_a), b(its_b), c(its_c), d(its_d) {}
  Lanes operator+(const Lanes& other) const { return {a + other.a, b + other.b, c + other.c, d + other.d}; }
  Lanes operator-(const Lanes& other) const { return {a - other.a, b - other.b, c - other.c, d - other.d}; }
  friend Lanes operator*(T factor, const Lanes& it) {
    return {factor * it.a, factor * it.b, factor * it.c, factor * it.d};
  }
};

template <typename T>
struct Prefilter {
  SCALAR_IS(T)
#define SAMPLE Lanes<T>
#define RESOURCES Lanes<T>* grid
#define PASS grid
#include "core/prefilter.h"
#undef SAMPLE
#undef RESOURCES
#undef PASS
};

using Pair = glm::vec<2, size_t>;  // for the lines of a bundle, and along them

// Four numbers of each of four rows become four of each column.
template <typename T>
void transpose_square(const T* from, size_t from_stride, T* to, size_t to_stride) {
  typename Vector<T, 4>::Lanes rows[4];
  for (size_t i = 0; i < 4; ++i) std::memcpy(&rows[i], from + i * from_stride, sizeof rows[i]);
  for (int round = 0; round < 2; ++round) {
    const auto a = rows[0], b = rows[1], c = rows[2], d = rows[3];
    rows[0] = __builtin_shufflevector(a, c, 0, 4, 1, 5);
    rows[1] = __builtin_shufflevector(a, c, 2, 6, 3, 7);
    rows[2] = __builtin_shufflevector(b, d, 0, 4, 1, 5);
    rows[3] = __builtin_shufflevector(b, d, 2, 6, 3, 7);
  }
  for (size_t i = 0; i < 4; ++i) std::memcpy(to + i * to_stride, &rows[i], sizeof rows[i]);
}

// One of each pair of strides is 1.
template <typename T>
[[gnu::always_inline, gnu::flatten]] inline void copy_bundle(const T* from, Pair from_stride, T* to, Pair to_stride,
                                                             Pair count) {
  size_t i = 0;
  for (; count.x == bundle_lines && from_stride.x == to_stride.x && i < count.y; ++i) {
    __builtin_prefetch(from + i * from_stride.y + 2 * bundle_lines);
    std::memcpy(to + i * to_stride.y, from + i * from_stride.y, sizeof(Lanes<T>));
  }
  for (; count.x == bundle_lines && i + 4 <= count.y; i += 4) {
    for (size_t j = 0; j < bundle_lines; j += 4) {
      transpose_square(from + j * from_stride.x + i * from_stride.y, from_stride.x * from_stride.y,
                       to + j * to_stride.x + i * to_stride.y, to_stride.x * to_stride.y);
    }
  }
  for (; i < count.y; ++i) {
    for (size_t j = 0; j < count.x; ++j)
      to[j * to_stride.x + i * to_stride.y] = from[j * from_stride.x + i * from_stride.y];
  }
}

// `count.x` lines of `count.y` samples from `first` on, each with room for `padding` more at both ends. `work` gets a
// bundle's first sample, and may fill that room.
template <typename T, typename Work>
void in_bundles(T* first, Pair stride, Pair count, size_t padding, const Work& work) {
  std::vector<Lanes<T>> scratch(count.y + 2 * padding);
  auto* const bundle = reinterpret_cast<T*>(scratch.data());
  const Pair in_bundle(1, bundle_lines);
  for (size_t done = 0; done < count.x; done += bundle_lines) {
    T* const line = first + done * stride.x;
    const size_t taken = std::min(bundle_lines, count.x - done);
    copy_bundle(line, stride, bundle + padding * bundle_lines, in_bundle, {taken, count.y});
    work(scratch.data() + padding);
    copy_bundle(bundle, in_bundle, line - padding * stride.y, stride, {taken, scratch.size()});
  }
}

}  // namespace splinecast::line_bundles
