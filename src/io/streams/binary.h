// Numbers as binary files hold them.
#pragma once

#include "data/scalar_type.h"

namespace splinecast::io {

// How a file stores each number.
struct Encoding {
  ScalarType type = ScalarType::uint8;
  std::endian order = std::endian::little;
};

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
