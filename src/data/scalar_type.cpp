#include "data/scalar_type.h"

#include <cstdint>
#include <limits>
#include <string>

#include "base/text.h"

namespace splinecast {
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

// Floats are not scaled.
template <typename T, typename Real>
void convert(Scale scale, const char* __restrict stored, Real* __restrict values, size_t count) {
  const auto convert_some = [&]<size_t lanes>(size_t first) {
    T numbers[lanes];
    std::memcpy(numbers, stored + first * sizeof(T), sizeof numbers);
    for (size_t i = 0; i < lanes; ++i) {
      values[first + i] = static_cast<Real>(numbers[i]);
      if constexpr (std::is_same_v<Real, double>) values[first + i] = values[first + i] * scale.slope + scale.intercept;
    }
  };
  size_t done = 0;
  // Compilers turn a fixed count into vector instructions at -O2.
  for (; done + 16 <= count; done += 16) convert_some.template operator()<16>(done);
  if (done > 0 && done < count) return convert_some.template operator()<16>(count - 16);
  for (; done < count; ++done) convert_some.template operator()<1>(done);
}

template <typename Word>
void swap_each(char* stored, size_t count, Word (*swapped)(Word)) {
  for (size_t i = 0; i < count; ++i, stored += sizeof(Word)) {
    Word word;
    std::memcpy(&word, stored, sizeof word);
    word = swapped(word);
    std::memcpy(stored, &word, sizeof word);
  }
}

struct Converters {
  decltype(&convert<float, double>) to_doubles;
  decltype(&convert<float, float>) to_floats;
};
template <typename T>
constexpr Converters converters{convert<T, double>, convert<T, float>};

struct ScalarTraits {
  char kind;
  size_t width;
  Converters convert;
  std::string_view spellings;  // without blanks, underscores or a last `_t`
};

constexpr ScalarTraits scalar_traits[] = {
    {'u', 1, converters<uint8_t>, "uchar unsignedchar ubyte byte u8"},
    {'i', 1, converters<int8_t>, "char signedchar i8"},
    {'u', 2, converters<uint16_t>, "ushort unsignedshort unsignedshortint u16"},
    {'i', 2, converters<int16_t>, "short shortint signedshort signedshortint i16"},
    {'u', 4, converters<uint32_t>, "uint unsignedint u32"},
    {'i', 4, converters<int32_t>, "int signedint i32"},
    {'u', 8, converters<uint64_t>, "ulonglong unsignedlonglong unsignedlonglongint u64"},
    {'i', 8, converters<int64_t>, "longlong longlongint signedlonglong signedlonglongint i64"},
    {'f', 2, converters<Half>, "half f16"},
    {'f', 4, converters<float>, "float single f32"},
    {'f', 8, converters<double>, "double f64"},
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

void to_doubles(ScalarType type, Scale scale, const char* stored, std::span<double> values) {
  scalar_traits[static_cast<size_t>(type)].convert.to_doubles(scale, stored, values.data(), values.size());
}

void to_floats(ScalarType type, const char* stored, std::span<float> values) {
  scalar_traits[static_cast<size_t>(type)].convert.to_floats({}, stored, values.data(), values.size());
}

void to_native_order(ScalarType type, std::endian order, char* stored, size_t count) {
  if (order == std::endian::native) return;
  const size_t width = width_of(type);
  if (width == 2) swap_each<uint16_t>(stored, count, [](uint16_t word) { return __builtin_bswap16(word); });
  if (width == 4) swap_each<uint32_t>(stored, count, [](uint32_t word) { return __builtin_bswap32(word); });
  if (width == 8) swap_each<uint64_t>(stored, count, [](uint64_t word) { return __builtin_bswap64(word); });
}

}  // namespace splinecast
