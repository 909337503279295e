#include "io/volumes/hdf5/filters.h"

#include <lz4.h>

#include "base/error.h"
#include "io/streams/binary.h"

namespace splinecast::io::hdf5 {
namespace {

// Removes `count` bytes from the front.
std::string_view take(std::string_view& bytes, size_t count) {
  if (count > bytes.size()) fail("the compressed data is cut short");
  return std::exchange(bytes, bytes.substr(count)).substr(0, count);
}

// The first bytes of all values come first, then the second bytes. Any that are left over stay at the end.
template <size_t width>
std::string_view unshuffle(std::string_view encoded, size_t /*most*/, LargeVector<char>& room) {
  room.resize(encoded.size());
  const size_t count = encoded.size() / width;
  char* const values = room.data();
  for (size_t byte = 0; byte < width; ++byte) {
    for (size_t i = 0; i < count; ++i) values[i * width + byte] = encoded[byte * count + i];
  }
  std::ranges::copy(encoded.substr(count * width), values + count * width);
  return {values, room.size()};
}

// Two sums of big-endian 16-bit words follow the content.
std::string_view from_fletcher32(std::string_view encoded, size_t /*most*/, LargeVector<char>& /*room*/) {
  const std::string_view content = take(encoded, encoded.size() - 4);
  constexpr uint64_t modulus = 65535;
  uint64_t sum = 0, sum_of_sums = 0;
  for (size_t i = 0; i < content.size(); i += 2) {
    sum += static_cast<uint8_t>(content[i]) << 8 | (i + 1 < content.size() ? static_cast<uint8_t>(content[i + 1]) : 0);
    sum_of_sums += sum;
    if (i % (1 << 16) == 0) sum %= modulus, sum_of_sums %= modulus;
  }
  const BinaryHeader sums{encoded};
  if (sum % modulus != sums.get<uint16_t>(0) % modulus || sum_of_sums % modulus != sums.get<uint16_t>(2) % modulus)
    fail("the data is damaged: its checksum is wrong");
  return content;
}

// The whole size and a block's, then each block after its stored size. One that would not shrink is stored as it is.
std::string_view from_lz4_blocks(std::string_view encoded, size_t most, LargeVector<char>& room) {
  const BinaryHeader header{take(encoded, 12), std::endian::big};
  const uint64_t size = header.get<uint64_t>(0), block = header.get<uint32_t>(8);
  bool is_valid = size <= most && block > 0;
  room.resize(is_valid ? size : 0);
  for (uint64_t done = 0; is_valid && done < size; done += block) {
    const int count = static_cast<int>(std::min(block, size - done));
    const std::string_view stored = take(encoded, load<uint32_t>(take(encoded, 4).data(), std::endian::big));
    if (std::ssize(stored) == count) {
      std::ranges::copy(stored, &room[done]);
    } else {
      is_valid = LZ4_decompress_safe(stored.data(), &room[done], static_cast<int>(stored.size()), count) == count;
    }
  }
  if (!is_valid) fail("the compressed data is damaged: it is not valid LZ4");
  return {room.data(), room.size()};
}

// h5py's own. A byte below 32 begins a run of literal bytes. Any other holds a match's length in its high three bits,
// and the start of its distance in the rest.
std::string_view from_lzf(std::string_view encoded, size_t most, LargeVector<char>& room) {
  const auto next = [&]() -> size_t { return static_cast<uint8_t>(take(encoded, 1)[0]); };
  room.resize(most);
  size_t done = 0;
  while (!encoded.empty()) {
    const size_t control = next(), code = control >> 5;
    const size_t length = code == 0 ? control + 1 : code + 2 + (code == 7 ? next() : 0);
    const size_t distance = code == 0 ? 0 : ((control & 31) << 8) + next() + 1;
    if (length > most - done || distance > done) fail("the compressed data is damaged: it is not valid LZF");
    const char* from = code == 0 ? take(encoded, length).data() : &room[done - distance];
    for (size_t i = 0; i < length; ++i) room[done++] = from[i];  // a match may overlap itself
  }
  return {room.data(), done};
}

}  // namespace

zarr::Codec find_filter(int number, size_t width) {
  const std::pair<int, zarr::Codec> filters[] = {{1, zarr::find_codec("zlib")},
                                                 {2, width == 1   ? unshuffle<1>
                                                     : width == 2 ? unshuffle<2>
                                                     : width == 4 ? unshuffle<4>
                                                                  : unshuffle<8>},
                                                 {3, from_fletcher32},
                                                 {307, zarr::find_codec("bz2")},
                                                 {32000, from_lzf},
                                                 {32001, zarr::find_codec("blosc")},
                                                 {32004, from_lz4_blocks},
                                                 {32015, zarr::find_codec("zstd")}};
  const auto* found = std::ranges::find(filters, number, &std::pair<int, zarr::Codec>::first);
  return found == std::end(filters) ? nullptr : found->second;
}

}  // namespace splinecast::io::hdf5
