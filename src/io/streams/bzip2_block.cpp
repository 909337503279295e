#include "io/streams/bzip2_block.h"

#include <bzlib.h>
#include <endian.h>

#include <array>
#include <cstring>

namespace splinecast::io {
namespace {

constexpr uint64_t block_mark = 0x314159265359, end_mark = 0x177245385090;

// At most 56 of them.
uint64_t bits_at(std::string_view data, size_t bit, size_t count) {
  uint64_t word = 0;
  if (bit / 8 + sizeof word <= data.size()) {
    std::memcpy(&word, &data[bit / 8], sizeof word);
  } else if (bit / 8 < data.size()) {
    std::memcpy(&word, &data[bit / 8], data.size() - bit / 8);
  }
  return be64toh(word) << bit % 8 >> (64 - count);
}

struct Bunzipper : bz_stream {
  Bunzipper() : bz_stream{} {
    if (BZ2_bzDecompressInit(this, 0, 0) != BZ_OK) throw std::bad_alloc();
  }
  Bunzipper(const Bunzipper&) = delete;
  ~Bunzipper() { BZ2_bzDecompressEnd(this); }

  bool take(char* bytes, size_t count) {
    next_in = bytes;
    avail_in = count;
    const int status = BZ2_bzDecompress(this);
    if (status == BZ_MEM_ERROR) throw std::bad_alloc();
    return status == BZ_OK;
  }
};

}  // namespace

Bzip2Mark bzip2_mark_at(std::string_view data, size_t bit) {
  const uint64_t bits = bits_at(data, bit, bzip2_mark_bits);
  return bits == block_mark ? Bzip2Mark::block : bits == end_mark ? Bzip2Mark::end : Bzip2Mark::none;
}

std::optional<size_t> find_bzip2_block(std::string_view data, size_t first_bit) {
  // Wherever in a byte the mark begins, the next byte is one of eight.
  static constexpr auto follows = [] {
    std::array<bool, 256> table{};
    for (int bit = 0; bit < 8; ++bit) table[block_mark >> (bzip2_mark_bits - 16 + bit) & 0xFF] = true;
    return table;
  }();
  for (size_t byte = first_bit / 8; byte + 1 < data.size(); ++byte) {
    if (!follows[static_cast<unsigned char>(data[byte + 1])]) continue;
    for (size_t bit = std::max(first_bit, 8 * byte); bit < 8 * byte + 8; ++bit) {
      if (bzip2_mark_at(data, bit) == Bzip2Mark::block) return bit;
    }
  }
  return std::nullopt;
}

uint32_t bzip2_checksum_after(std::string_view data, size_t mark_bit) {
  return bits_at(data, mark_bit + bzip2_mark_bits, bzip2_checksum_bits);
}

// The library is shown a file that begins with this block. With no room for output, it stops in the block's last byte.
Bzip2Block decode_bzip2_block(std::string_view data, size_t mark_bit, size_t most_bytes) {
  using enum Bzip2Block::Fault;
  Bunzipper library;
  std::array<char, 4096> piece{'B', 'Z', 'h', '9'};
  library.take(piece.data(), 4);
  size_t end = mark_bit;
  while (library.avail_in == 0) {
    const size_t count = std::min(piece.size(), (8 * data.size() - end) / 8);
    if (count == 0) return {data.size() < most_packed_bzip2_bytes ? cut : damaged};
    for (size_t i = 0; i < count; ++i) piece[i] = static_cast<char>(bits_at(data, end + 8 * i, 8));
    if (!library.take(piece.data(), count)) return {damaged};
    end += 8 * (count - library.avail_in);
  }

  Bzip2Block block;
  block.bytes.resize(most_bytes + 1);
  library.next_out = block.bytes.data();
  library.avail_out = block.bytes.size();
  if (!library.take(nullptr, 0)) return {damaged};
  if (library.avail_out == 0) return {too_long};
  block.bytes.resize(block.bytes.size() - library.avail_out);
  for (size_t next = end - 7; next <= end; ++next) {
    if (bzip2_mark_at(data, next) != Bzip2Mark::none) block.bits = next - mark_bit;
  }
  if (block.bits == 0) return {end + bzip2_mark_bits > 8 * data.size() ? cut : damaged};
  return block;
}

}  // namespace splinecast::io
