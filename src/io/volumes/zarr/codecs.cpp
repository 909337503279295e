#include "io/volumes/zarr/codecs.h"

#include <blosc.h>
#include <isa-l/crc.h>
#include <lz4.h>
#include <zstd.h>

#include "base/error.h"
#include "base/text.h"
#include "io/streams/binary.h"
#include "io/streams/compression.h"

namespace splinecast::io::zarr {
namespace {

std::string_view from_blosc(std::string_view encoded, size_t most, LargeVector<char>& room) {
  size_t count = 0;
  if (blosc_cbuffer_validate(encoded.data(), encoded.size(), &count) == 0 && count <= most) {
    room.resize(count);
    if (std::cmp_equal(blosc_decompress_ctx(encoded.data(), room.data(), count, 1), count)) return {room.data(), count};
  }
  fail("the compressed data is damaged: it is not valid Blosc");
}

std::string_view from_zstd(std::string_view encoded, size_t most, LargeVector<char>& room) {
  room.resize(most);
  const size_t count = ZSTD_decompress(room.data(), most, encoded.data(), encoded.size());
  if (ZSTD_isError(count)) fail("the compressed data is damaged: zstd says \"{}\"", ZSTD_getErrorName(count));
  return {room.data(), count};
}

// One block, after its size.
std::string_view from_lz4(std::string_view encoded, size_t most, LargeVector<char>& room) {
  room.resize(most);
  const int count =
      encoded.size() < 4
          ? -1
          : LZ4_decompress_safe(&encoded[4], room.data(), static_cast<int>(encoded.size() - 4), static_cast<int>(most));
  if (count < 0) fail("the compressed data is damaged: it is not valid LZ4");
  return {room.data(), static_cast<size_t>(count)};
}

// gzip, zlib or bzip2.
std::string_view from_stream(std::string_view encoded, size_t most, LargeVector<char>& room) {
  room.resize(most);
  Stream stream = decompress(stream_over(encoded));
  const size_t count = stream.read_up_to(room.data(), most);
  if (!stream.peek(1).empty()) fail("it holds more than {} bytes", most);
  return {room.data(), count};
}

std::string_view from_crc32c(std::string_view encoded, size_t /*most*/, LargeVector<char>& /*room*/) {
  if (encoded.size() < 4) fail("the file is cut short");
  const std::string_view content = encoded.substr(0, encoded.size() - 4);
  auto* bytes = reinterpret_cast<unsigned char*>(const_cast<char*>(content.data()));
  if (~crc32_iscsi(bytes, static_cast<int>(content.size()), ~0U) !=
      load<uint32_t>(&encoded[content.size()], std::endian::little))
    fail("the data is damaged: its checksum is wrong");
  return content;
}

}  // namespace

Codec find_codec(std::string_view name) {
  constexpr std::string_view prefix = "numcodecs.";
  constexpr std::pair<std::string_view, Codec> codecs[] = {
      {"blosc", from_blosc}, {"zstd", from_zstd},  {"lz4", from_lz4},      {"gzip", from_stream},
      {"zlib", from_stream}, {"bz2", from_stream}, {"crc32c", from_crc32c}};
  for (const auto& [known, codec] : codecs) {
    if (known == name.substr(name.starts_with(prefix) ? prefix.size() : 0)) return codec;
  }
  fail("the codec {} is not read; blosc, zstd, gzip, zlib, bz2, lz4 and crc32c are", excerpt(name));
}

std::string_view decode(std::span<const Codec> codecs, std::string_view encoded, size_t count,
                        LargeVector<char>& room) {
  for (size_t i = codecs.size(); i-- > 0;) {
    LargeVector<char> next;
    encoded = codecs[i](encoded, i == 0 ? count : most_encoded(count), next);
    if (!next.empty()) room = std::move(next);
  }
  if (encoded.size() != count)
    fail("the data is damaged: it holds {} bytes, and should hold {}", encoded.size(), count);
  return encoded;
}

}  // namespace splinecast::io::zarr
