// Numbers as binary files hold them.
#pragma once

#include "data/scalar_type.h"

namespace splinecast::io {

// How stored bytes become samples.
struct Encoding {
  ScalarType type = ScalarType::uint8;
  std::endian order = std::endian::little;
  double slope = 1;
  double intercept = 0;
};

// Converts `count` values, which begin `step` values apart.
inline void decode(const Encoding& encoding, const char* bytes, size_t count, float* samples, size_t step = 1) {
  const size_t width = width_of(encoding.type);
  for (size_t i = 0; i < count; ++i) {
    char stored[sizeof(double)];
    std::memcpy(stored, bytes + i * step * width, width);
    to_native_order(encoding.type, encoding.order, stored, 1);
    double value = 0;
    to_doubles(encoding.type, {encoding.slope, encoding.intercept}, stored, {&value, 1});
    samples[i] = static_cast<float>(value);
  }
}

template <typename T>
T load(const char* bytes, std::endian order) {
  std::array<char, sizeof(T)> raw;
  std::memcpy(raw.data(), bytes, sizeof(T));
  if (order != std::endian::native) std::ranges::reverse(raw);
  return std::bit_cast<T>(raw);
}

// Numbers at fixed offsets in a binary header.
struct BinaryHeader {
  std::string_view bytes;
  std::endian order = std::endian::little;

  template <typename T>
  T get(size_t offset, size_t index = 0) const {
    return load<T>(&bytes.at(offset + (index + 1) * sizeof(T) - 1) + 1 - sizeof(T), order);
  }
};

}  // namespace splinecast::io
