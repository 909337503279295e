#include "io/volumes/vtk/vti_data.h"

#include <lz4.h>
#include <lzma.h>
#include <zlib.h>

#include "base/error.h"
#include "base/text.h"
#include "io/input_limits.h"
#include "io/streams/binary.h"
#include "platform/large_vector.h"

namespace splinecast::io {
namespace {

constexpr auto base64_values = [] {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::array<int8_t, 256> values{};
  values.fill(-1);
  for (size_t i = 0; i < digits.size(); ++i) values[digits[i]] = static_cast<int8_t>(i);
  return values;
}();

// Each fills all of `block` from `packed`, or returns false.
bool unpack_zlib(std::string_view packed, LargeVector<char>& block) {
  uLongf size = block.size();
  return uncompress(reinterpret_cast<Bytef*>(block.data()), &size, reinterpret_cast<const Bytef*>(packed.data()),
                    packed.size()) == Z_OK &&
         size == block.size();
}

bool unpack_lz4(std::string_view packed, LargeVector<char>& block) {
  return std::max(packed.size(), block.size()) <= LZ4_MAX_INPUT_SIZE &&
         LZ4_decompress_safe(packed.data(), block.data(), static_cast<int>(packed.size()),
                             static_cast<int>(block.size())) == std::ssize(block);
}

bool unpack_lzma(std::string_view packed, LargeVector<char>& block) {
  uint64_t most_memory = max_whole_bytes;
  size_t taken = 0, given = 0;
  return lzma_stream_buffer_decode(&most_memory, 0, nullptr, reinterpret_cast<const uint8_t*>(packed.data()), &taken,
                                   packed.size(), reinterpret_cast<uint8_t*>(block.data()), &given,
                                   block.size()) == LZMA_OK &&
         given == block.size();
}

struct VtiCompressor {
  std::string_view name;
  decltype(&unpack_zlib) unpack;
  uint64_t most_ratio;
};

const VtiCompressor& find_vti_compressor(std::string_view name) {
  static constexpr VtiCompressor compressors[] = {{"vtkZLibDataCompressor", unpack_zlib, max_deflate_ratio},
                                                  {"vtkLZ4DataCompressor", unpack_lz4, 256},
                                                  {"vtkLZMADataCompressor", unpack_lzma, 8192}};
  const auto* found = std::ranges::find(compressors, name, &VtiCompressor::name);
  if (found == std::end(compressors))
    fail("the compressor {} is not supported, only zlib, LZ4 and LZMA", excerpt(name));
  return *found;
}

uint64_t read_vti_size(Stream& source, const VtiPacking& packing) {
  const std::string bytes = source.read(packing.header_width);
  return bytes.size() == 8 ? load<uint64_t>(bytes.data(), packing.order) : load<uint32_t>(bytes.data(), packing.order);
}

// The header: the number of blocks, their size, the last one's if it is shorter, and each one's packed size.
Stream open_vti_blocks(Stream source, const VtiPacking& packing, uint64_t bytes) {
  const VtiCompressor& compressor = find_vti_compressor(packing.compressor);
  const uint64_t count = read_vti_size(source, packing), size = read_vti_size(source, packing),
                 last = read_vti_size(source, packing);
  if (size == 0 || count != (bytes - 1) / size + 1 || (last == 0 ? size : last) != bytes - (count - 1) * size) {
    fail("an array has {} blocks of {} bytes, and its extent calls for {} bytes", count, size, bytes);
  }
  std::vector<uint64_t> packed_sizes;
  uint64_t packed_bytes = 0;
  for (uint64_t i = 0; i < count; ++i) {
    const uint64_t packed = packed_sizes.emplace_back(read_vti_size(source, packing));
    source.require(packed);
    source.require(packed_bytes += packed);
    if (packed * compressor.most_ratio < std::min(size, bytes - i * size))
      fail("block {} of an array is too short for what it should hold", i);
  }

  auto pull = [=, packed = std::make_shared<Stream>(std::move(source)), block = LargeVector<char>(), next = size_t{0},
               used = size_t{0}](char* output, size_t room) mutable {
    if (used == block.size() && next < count) {
      block.resize(std::min(size, bytes - next * size));
      if (!compressor.unpack(packed->read(packed_sizes[next]), block))
        fail("the compressed data is damaged in block {}", next);
      ++next;
      used = 0;
    }
    const size_t given = std::string_view(block.data(), block.size()).copy(output, room, used);
    used += given;
    return given;
  };
  return Stream({std::move(pull), bytes});
}

}  // namespace

Stream from_base64(Stream digits) {
  const uint64_t most_bytes = digits.most_left() / 4 * 3 + 2;
  auto pull = [source = std::make_shared<Stream>(std::move(digits)), bits = uint32_t{0}, held = 0](
                  char* bytes, size_t count) mutable {
    size_t given = 0;
    while (given == 0) {
      const std::string_view text = source->peek(1);
      size_t at = 0;
      for (; at < text.size() && given < count && text[at] != '<'; ++at) {
        const int8_t value = base64_values[static_cast<unsigned char>(text[at])];
        if (value < 0) {
          if (text[at] != '=' && !is_blank(text[at])) fail("{} in the data is not base64", excerpt(text.substr(at, 1)));
          if (text[at] == '=') held = 0;
          continue;
        }
        bits = bits << 6 | static_cast<uint8_t>(value);
        held += 6;
        if (held >= 8) bytes[given++] = static_cast<char>(bits >> (held -= 8));
      }
      if (at == 0) break;
      source->consume(at);
    }
    return given;
  };
  return Stream({std::move(pull), most_bytes});
}

Stream open_vti_array(Stream source, const VtiPacking& packing, uint64_t bytes) {
  if (!packing.compressor.empty()) return open_vti_blocks(std::move(source), packing, bytes);
  const uint64_t announced = read_vti_size(source, packing);
  if (announced != bytes) fail("an array has {} bytes, and its extent calls for {}", announced, bytes);
  return source;
}

}  // namespace splinecast::io
