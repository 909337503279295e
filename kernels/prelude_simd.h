// The kernel language in C++, with each vector in one register. The compiler's generic vectors become whatever
// instructions the calling function targets. A translation unit compiles core/ with this prelude or with prelude.h.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstring>
#include <limits>

#include "prelude.h"

namespace splinecast::simd_language {

using language::bits_of, language::from_bits, language::is_nan, language::quotient;
using language::ivec3, language::ivec4, language::uint, language::uvec4, language::vec2;
using std::exp2, std::log2, std::max, std::min, std::sqrt;

inline float absolute(float v) { return std::abs(v); }
inline double absolute(double v) { return std::abs(v); }

// With three components, the fourth lane is 0.
template <typename T, int components>
struct Vector {
  using Lanes [[gnu::vector_size(4 * sizeof(T))]] = T;

  // Without the alignment, a target that lacks 32-byte registers would lay doubles out differently.
  union alignas(4 * sizeof(T)) {
    Lanes lanes;
    struct {
      T x, y, z, w;
    };
  };

  Vector() = default;
  explicit Vector(const Lanes& all) : lanes(all) {}
  Vector(T a, T b, T c, T d = 0) : lanes{a, b, c, d} {}

  friend Vector operator+(const Vector& a, const Vector& b) { return Vector(a.lanes + b.lanes); }
  friend Vector operator-(const Vector& a, const Vector& b) { return Vector(a.lanes - b.lanes); }
  friend Vector operator*(const Vector& a, const Vector& b) { return Vector(a.lanes * b.lanes); }
  friend Vector operator*(const Vector& a, T b) { return Vector(a.lanes * b); }
  friend Vector min(const Vector& a, const Vector& b) { return Vector(a.lanes < b.lanes ? a.lanes : b.lanes); }
  friend Vector max(const Vector& a, const Vector& b) { return Vector(a.lanes > b.lanes ? a.lanes : b.lanes); }
  friend Vector absolute(const Vector& a) { return max(a, Vector(-a.lanes)); }
  friend Vector floor(const Vector& a) {
    Vector whole = a;
    for (int i = 0; i < 4; ++i) whole.lanes[i] = std::floor(a.lanes[i]);
    return whole;
  }
  friend T dot(const Vector& a, const Vector& b) {
    const Lanes products = a.lanes * b.lanes;
    const Lanes pairs = products + __builtin_shufflevector(products, products, 2, 3, 2, 3);
    return pairs[0] + pairs[1];
  }
};

using vec3 = Vector<float, 3>;
using vec4 = Vector<float, 4>;
using real = double;
using real3 = Vector<double, 3>;
using address = ptrdiff_t;

// A class template that compiles the kernels in either precision begins with this.
#define SCALAR_IS(T)                                                        \
  using scalar = T;                                                         \
  using scalar3 = Vector<T, 3>;                                             \
  using scalar4 = Vector<T, 4>;                                             \
  static constexpr int scalar_bits = std::numeric_limits<T>::digits;        \
  static constexpr scalar scalar_constant(double digits) { return digits; } \
  static inline scalar3 to_scalar3(const real3& v) { return converted<T>(v); }

template <typename To, typename From, int components>
Vector<To, components> converted(const Vector<From, components>& v) {
  return Vector<To, components>(__builtin_convertvector(v.lanes, typename Vector<To, components>::Lanes));
}

using scalar = float;
using scalar4 = vec4;

inline vec3 splat3(float v) { return {v, v, v}; }
inline vec4 splat4(float v) { return {v, v, v, v}; }
template <typename T>
Vector<T, 3> xyz(const Vector<T, 4>& v) {
  return Vector<T, 3>(__builtin_shufflevector(v.lanes, decltype(v.lanes){}, 0, 1, 2, 7));
}
inline ivec3 xyz(ivec4 v) { return v; }
inline vec4 join(const vec3& v, float w) { return vec4(__builtin_shufflevector(v.lanes, splat4(w).lanes, 0, 1, 2, 7)); }

inline vec3 to_vec3(ivec3 v) {
  return vec3(__builtin_convertvector((Vector<int, 3>(v.x, v.y, v.z).lanes), vec3::Lanes));
}
inline vec3 to_vec3(const real3& v) { return converted<float>(v); }
template <typename T>
real3 to_real3(const Vector<T, 3>& v) {
  return converted<double>(v);
}

template <typename T>
ivec3 to_ivec3(const Vector<T, 3>& v) {
  const auto whole = __builtin_convertvector(v.lanes, Vector<int, 3>::Lanes);
  return {whole[0], whole[1], whole[2]};
}

template <typename T>
Vector<T, 4> load4(const T* numbers, ptrdiff_t i) {
  typename Vector<T, 4>::Lanes row;
  std::memcpy(&row, numbers + i, sizeof row);
  return Vector<T, 4>(row);
}

}  // namespace splinecast::simd_language
