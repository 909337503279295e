#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <optional>

#include "base/names.h"

namespace splinecast::io {

enum class ScalarType { uint8, int8, uint16, int16, uint32, int32, uint64, int64, float16, float32, float64 };
SPLINECAST_NAMES(ScalarType, "uint8", "int8", "uint16", "int16", "uint32", "int32", "uint64", "int64", "float16",
                 "float32", "float64")

size_t width_of(ScalarType type);  // in bytes
// Takes the names above and C's, such as "unsigned short" or "uint8_t", in any case.
std::optional<ScalarType> find_scalar_type(std::string_view text);
// `kind` is 'u', 'i' or 'f'.
std::optional<ScalarType> find_scalar_type(char kind, size_t width);

// How stored bytes become samples.
struct Encoding {
  ScalarType type = ScalarType::uint8;
  std::endian order = std::endian::little;
  double slope = 1;
  double intercept = 0;
};

// Converts `count` values, which begin `step` values apart.
void decode(const Encoding& encoding, const char* bytes, size_t count, float* samples, size_t step = 1);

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
