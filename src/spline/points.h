// What goes into a sampler and what comes out, as views of the caller's memory.
#pragma once

#include <glm/vec3.hpp>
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

  Points() = default;
  Points(std::span<const glm::dvec3> points, Coordinates kind = Coordinates::world)
      : doubles(reinterpret_cast<const double*>(points.data())), count(points.size()), coordinates(kind) {}

  Points part(size_t first, size_t length) const {
    Points some = *this;
    some.doubles = doubles != nullptr ? doubles + 3 * first : nullptr;
    some.floats = floats != nullptr ? floats + 3 * first : nullptr;
    some.count = length;
    return some;
  }

  glm::dvec3 operator[](size_t i) const {
    if (doubles != nullptr) return {doubles[3 * i], doubles[3 * i + 1], doubles[3 * i + 2]};
    return {floats[3 * i], floats[3 * i + 1], floats[3 * i + 2]};
  }
};

// Room for a result per point, in any of these forms that is not null.
struct SampleSink {
  Sample* samples = nullptr;
  float* values = nullptr;
  glm::vec3* gradients = nullptr;
  WideSample* wide = nullptr;

  // What `put` needs for results in that coding: null where they can be stored as they are.
  const Coding* decoder(const Coding& coding) const { return wide == nullptr && coding.is_plain() ? nullptr : &coding; }

  void put(size_t i, const WideSample& sample) const {
    if (wide != nullptr) wide[i] = sample;
    put_narrow(i, {sample.gradient, static_cast<float>(sample.value)});
  }
  void put(size_t i, Sample sample, const Coding* coding) const {
    if (coding == nullptr) return put_narrow(i, sample);
    put(i, {glm::dvec3(sample.gradient) * coding->scale, coding->value(sample.value)});
  }
  void put_narrow(size_t i, Sample sample) const {
    if (samples != nullptr) samples[i] = sample;
    if (values != nullptr) values[i] = sample.value;
    if (gradients != nullptr) gradients[i] = sample.gradient;
  }
};

}  // namespace splinecast
