#include "base/numbers.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <string>

#include "base/text.h"

namespace splinecast {
namespace {

// Where the exponent ends that follows a mantissa in one of Fortran's two ways; null if none does.
const char* fortran_exponent_end(const char* first, const char* at, const char* last, char decimal_point) {
  const bool has_letter = *at != '+' && *at != '-';
  const char* digits = has_letter ? at + 1 : at;
  if (digits != last && (*digits == '+' || *digits == '-')) ++digits;
  const char* end = std::find_if_not(digits, last, is_digit);
  if (end == digits || std::any_of(first, at, [](char letter) { return letter >= 'A'; })) return nullptr;
  if (has_letter) return end;
  // The E is dropped only to make room for a third digit. Anything else is the next number in a full column.
  const bool alone = end == last || (*end != decimal_point && *end != 'e' && *end != 'E');
  return end - digits == 3 && alone && std::find(first, at, decimal_point) != at ? end : nullptr;
}

// Reads the mantissa from `first` to `at` again with the exponent after it, if there is one. Returns the number's end.
[[gnu::noinline]] const char* add_fortran_exponent(const char* first, const char* at, const char* last, double& value,
                                                   fast_float::parse_options options) {
  const char* end = fortran_exponent_end(first, at, last, options.decimal_point);
  if (!end) return at;
  std::string respelt(first, at);
  respelt.append("e").append(*at == '+' || *at == '-' ? at : at + 1, end);
  fast_float::from_chars_advanced(respelt.data(), respelt.data() + respelt.size(), value, options);
  return end;
}

}  // namespace

// Flattened, so that the compiler fits fast_float to these options.
[[gnu::flatten]] const char* scan_number(const char* first, const char* last, double& value, char decimal_point) {
  constexpr std::string_view minus_sign = "\xE2\x88\x92";
  if (first == last) return nullptr;
  const char lead = *first;
  // Signs come in no order, so no branch depends on a plain one.
  bool negate = lead == '-';
  first += static_cast<int>(negate) + static_cast<int>(lead == '+');
  if (lead == minus_sign[0] && std::string_view(first, last).starts_with(minus_sign)) {
    negate = true;
    first += minus_sign.size();
  }
  if (first == last || *first == '-' || *first == '+') return nullptr;
  const fast_float::parse_options options(fast_float::chars_format::general, decimal_point);
  auto [end, error] = fast_float::from_chars_advanced(first, last, value, options);
  if (error == std::errc::invalid_argument) return nullptr;
  if (end != last && (*end == 'D' || *end == 'd' || *end == '+' || *end == '-'))
    end = add_fortran_exponent(first, end, last, value, options);
  value = std::bit_cast<double>(std::bit_cast<uint64_t>(value) ^ uint64_t{negate} << 63);
  return end;
}

std::optional<double> parse_number(std::string_view text, char decimal_point) {
  text = trim(text);
  const char* last = text.data() + text.size();
  double value = 0;
  if (text.empty() || scan_number(text.data(), last, value, decimal_point) != last) return std::nullopt;
  return value;
}

std::optional<long long> parse_integer(std::string_view text) {
  const auto value = parse_number(text);
  if (!value || !(std::abs(*value) < 0x1p53) || *value != std::floor(*value)) return std::nullopt;
  return static_cast<long long>(*value);
}

}  // namespace splinecast
