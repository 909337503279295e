// One block of bzip2 data. Blocks need nothing from each other, and each begins with a mark, at any bit of a byte.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "platform/large_vector.h"

namespace splinecast::io {

enum class Bzip2Mark { none, block, end };
constexpr size_t bzip2_mark_bits = 48;
constexpr size_t bzip2_checksum_bits = 32;  // after either mark
// A block has 900,000 codes of up to 20 bits, of which five can stand for 259 bytes.
constexpr size_t most_packed_bzip2_bytes = 2'300'000;
constexpr size_t most_unpacked_bzip2_bytes = size_t{900'000} / 5 * 259;

// Bits count from the highest of a byte. Those past the end of `data` are zero.
Bzip2Mark bzip2_mark_at(std::string_view data, size_t bit);
// The first block mark from that bit on.
std::optional<size_t> find_bzip2_block(std::string_view data, size_t first_bit);
uint32_t bzip2_checksum_after(std::string_view data, size_t mark_bit);

struct Bzip2Block {
  enum class Fault { none, cut, damaged, too_long };

  Fault fault = Fault::none;
  LargeVector<char> bytes;
  size_t bits = 0;  // from its mark to the next
};

Bzip2Block decode_bzip2_block(std::string_view data, size_t mark_bit, size_t most_bytes);

}  // namespace splinecast::io
