#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>

#include "base/names.h"

namespace splinecast {

enum class ScalarType { uint8, int8, uint16, int16, uint32, int32, uint64, int64, float16, float32, float64 };
SPLINECAST_NAMES(ScalarType, "uint8", "int8", "uint16", "int16", "uint32", "int32", "uint64", "int64", "float16",
                 "float32", "float64")

size_t width_of(ScalarType type);  // in bytes
inline bool is_integer(ScalarType type) { return type < ScalarType::float16; }
// Takes the names above and C's, such as "unsigned short" or "uint8_t", in any case.
std::optional<ScalarType> find_scalar_type(std::string_view text);
// `kind` is 'u', 'i' or 'f'.
std::optional<ScalarType> find_scalar_type(char kind, size_t width);

// A value is the stored number times the slope, plus the intercept.
struct Scale {
  double slope = 1;
  double intercept = 0;
  bool operator==(const Scale&) const = default;
};

// From stored numbers in this machine's byte order, which need not be aligned.
void to_doubles(ScalarType type, Scale scale, const char* stored, std::span<double> values);
void to_floats(ScalarType type, const char* stored, std::span<float> values);
// Puts `count` numbers that are in `order` into this machine's byte order.
void to_native_order(ScalarType type, std::endian order, char* stored, size_t count);

}  // namespace splinecast
