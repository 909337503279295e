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
  // The last four may overlap those before them, so that no number is left to go by itself.
  const auto in_fours = [](size_t all, const auto& copy) {
    for (size_t first = 0; first + 4 < all; first += 4) copy(first);
    copy(all - 4);
  };
  const auto source = [&](size_t j, size_t i) { return from + j * from_stride.x + i * from_stride.y; };
  const auto target = [&](size_t j, size_t i) { return to + j * to_stride.x + i * to_stride.y; };
  if (from_stride.x != to_stride.x && count.x >= 4 && count.y >= 4) {
    return in_fours(count.y, [&](size_t i) {
      in_fours(count.x, [&](size_t j) {
        transpose_square(source(j, i), from_stride.x * from_stride.y, target(j, i), to_stride.x * to_stride.y);
      });
    });
  }
  for (size_t i = 0; i < count.y; ++i) {
    if (from_stride.x == to_stride.x && count.x == bundle_lines) {
      __builtin_prefetch(source(2 * bundle_lines, i));
      std::memcpy(target(0, i), source(0, i), sizeof(Lanes<T>));
    } else if (from_stride.x == to_stride.x && count.x >= 4) {
      in_fours(count.x, [&](size_t j) { std::memcpy(target(j, i), source(j, i), 4 * sizeof(T)); });
    } else {
      for (size_t j = 0; j < count.x; ++j) *target(j, i) = *source(j, i);
    }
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
