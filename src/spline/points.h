// What goes into a sampler and what comes out, as views of the caller's memory.
#pragma once

#include <glm/mat3x3.hpp>
#include <span>

#include "spline/coding.h"

namespace splinecast {

enum class Coordinates { world, index };

// NaN throughout for a point outside the box, and where the data are missing.
struct Sample {
  glm::vec3 gradient;  // per world unit
  float value;
};

// The same with room for large labels, and for values beyond a float's range or digits.
struct WideSample {
  glm::dvec3 gradient;
  Exact value;
};

// x, y, z of one point after another, in one of the two precisions.
struct Points {
  const double* doubles = nullptr;
  const float* floats = nullptr;
  size_t count = 0;
  Coordinates coordinates = Coordinates::world;
  // One for each component of each point in turn, for their weighted sum. Without them, each component has a result.
  const double* weights = nullptr;

  Points() = default;
  Points(std::span<const glm::dvec3> points, Coordinates kind = Coordinates::world)
      : doubles(reinterpret_cast<const double*>(points.data())), count(points.size()), coordinates(kind) {}

  // Without weights.
  Points part(size_t first, size_t length) const {
    Points some = *this;
    some.doubles = doubles != nullptr ? doubles + 3 * first : nullptr;
    some.floats = floats != nullptr ? floats + 3 * first : nullptr;
    some.count = length;
    some.weights = nullptr;
    return some;
  }

  glm::dvec3 operator[](size_t i) const {
    if (doubles != nullptr) return {doubles[3 * i], doubles[3 * i + 1], doubles[3 * i + 2]};
    return {floats[3 * i], floats[3 * i + 1], floats[3 * i + 2]};
  }
};

template <typename T>
struct ResultArrays {
  T* values = nullptr;
  glm::vec<3, T>* gradients = nullptr;
  glm::mat<3, 3, T>* hessians = nullptr;
};

// Room for the results, in any of these forms that is not null. Those of a point's components follow one another.
struct SampleSink {
  ResultArrays<float> floats;
  ResultArrays<double> doubles;
  Sample* samples = nullptr;
  WideSample* wide = nullptr;

  bool wants_hessians() const { return floats.hessians != nullptr || doubles.hessians != nullptr; }

  void put(size_t i, glm::dvec3 gradient, double value) const {
    if (floats.values != nullptr) floats.values[i] = static_cast<float>(value);
    if (floats.gradients != nullptr) floats.gradients[i] = gradient;
    if (doubles.values != nullptr) doubles.values[i] = value;
    if (doubles.gradients != nullptr) doubles.gradients[i] = gradient;
    if (samples != nullptr) samples[i] = {gradient, static_cast<float>(value)};
    if (wide != nullptr) wide[i] = {gradient, value};
  }
  void put(size_t i, const WideSample& sample) const {
    put(i, sample.gradient, static_cast<double>(sample.value));
    if (wide != nullptr) wide[i] = sample;
  }
  // From codes.
  void put(size_t i, glm::dvec3 gradient, double code, const Coding& coding) const {
    if (coding.labels) return put(i, {gradient, coding.value(code)});
    put(i, gradient * coding.scale, coding.offset + coding.scale * code);
  }
  // Rounding may have made the two triangles differ, so one stands for both.
  template <typename T>
  void put_hessian(size_t i, const glm::mat<3, 3, T>& m, double scale = 1) const {
    if (scale != 1) return put_scaled_hessian(i, glm::dmat3(m) * scale);
    put_scaled_hessian(i, m);
  }
  template <typename T>
  void put_scaled_hessian(size_t i, const glm::mat<3, 3, T>& m) const {
    const glm::mat<3, 3, T> symmetric(m[0], {m[0].y, m[1].y, m[1].z}, {m[0].z, m[1].z, m[2].z});
    if (floats.hessians != nullptr) floats.hessians[i] = symmetric;
    if (doubles.hessians != nullptr) doubles.hessians[i] = symmetric;
  }
  void put_missing(size_t i) const {
    put(i, glm::dvec3(NAN), NAN);
    put_hessian(i, glm::dmat3(1) * double{NAN});
  }
};

}  // namespace splinecast
