#include "data/scalar_type.h"

#include <cstdint>
#include <limits>
#include <string>

#include "base/text.h"

namespace splinecast::io {
namespace {

struct Half {
  uint16_t bits;

  explicit operator float() const {
    // In a float's place, the exponent and fraction are too small by the difference of the two biases.
    const uint32_t magnitude = static_cast<uint32_t>(bits & 0x7FFF) << 13;
    const bool finite = (bits & 0x7C00) != 0x7C00;
    const float value =
        finite ? std::bit_cast<float>(magnitude) * 0x1p112F : std::bit_cast<float>(magnitude | 0x7F800000);
    return bits & 0x8000 ? -value : value;
  }
  explicit operator double() const { return static_cast<float>(*this); }
};

template <typename T>
void decode_as(const Encoding& encoding, const char* __restrict bytes, size_t count, float* __restrict samples,
               size_t step) {
  const auto [type, order, slope, intercept] = encoding;
  size_t i = 0;
  if (step == 1 && (order == std::endian::native || sizeof(T) == 1) && slope == 1 && intercept == 0) {
    constexpr size_t lanes = 16;  // a fixed count, which compilers turn into vector instructions at -O2
    for (; i + lanes <= count; i += lanes) {
      T values[lanes];
      std::memcpy(values, bytes + i * sizeof(T), sizeof(values));
      for (size_t lane = 0; lane < lanes; ++lane) samples[i + lane] = static_cast<float>(values[lane]);
    }
  }
  for (; i < count; ++i) {
    samples[i] =
        static_cast<float>(static_cast<double>(load<T>(bytes + i * step * sizeof(T), order)) * slope + intercept);
  }
}

struct ScalarTraits {
  char kind;
  size_t width;
  decltype(&decode_as<float>) decode;
  std::string_view spellings;  // without blanks, underscores or a last `_t`
};

constexpr ScalarTraits scalar_traits[] = {
    {'u', 1, decode_as<uint8_t>, "uchar unsignedchar ubyte byte u8"},
    {'i', 1, decode_as<int8_t>, "char signedchar i8"},
    {'u', 2, decode_as<uint16_t>, "ushort unsignedshort unsignedshortint u16"},
    {'i', 2, decode_as<int16_t>, "short shortint signedshort signedshortint i16"},
    {'u', 4, decode_as<uint32_t>, "uint unsignedint u32"},
    {'i', 4, decode_as<int32_t>, "int signedint i32"},
    {'u', 8, decode_as<uint64_t>, "ulonglong unsignedlonglong unsignedlonglongint u64"},
    {'i', 8, decode_as<int64_t>, "longlong longlongint signedlonglong signedlonglongint i64"},
    {'f', 2, decode_as<Half>, "half f16"},
    {'f', 4, decode_as<float>, "float single f32"},
    {'f', 8, decode_as<double>, "double f64"},
};

}  // namespace

size_t width_of(ScalarType type) { return scalar_traits[static_cast<size_t>(type)].width; }

std::optional<ScalarType> find_scalar_type(std::string_view text) {
  std::string plain = lowercase(text);
  if (plain.ends_with("_t")) plain.resize(plain.size() - 2);
  std::erase_if(plain, [](char letter) { return is_blank(letter) || letter == '_' || letter == '-'; });
  for (size_t i = 0; i < std::size(scalar_traits); ++i) {
    const auto type = static_cast<ScalarType>(i);
    if (name(type) == plain || std::ranges::count(split_words(scalar_traits[i].spellings), plain) > 0) return type;
  }
  return std::nullopt;
}

std::optional<ScalarType> find_scalar_type(char kind, size_t width) {
  for (size_t i = 0; i < std::size(scalar_traits); ++i) {
    if (scalar_traits[i].kind == kind && scalar_traits[i].width == width) return static_cast<ScalarType>(i);
  }
  return std::nullopt;
}

void decode(const Encoding& encoding, const char* bytes, size_t count, float* samples, size_t step) {
  scalar_traits[static_cast<size_t>(encoding.type)].decode(encoding, bytes, count, samples, step);
}

}  // namespace splinecast::io
