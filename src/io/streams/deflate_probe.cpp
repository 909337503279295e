// A deflate block's codes do not depend on what came before it; only the bytes that they copy do. So the blocks can be
// followed from any one of them to the end of the file, with zeros in place of the history.
#include "io/streams/deflate_probe.h"

#include <zlib.h>

#include <atomic>

#include "io/streams/binary.h"
#include "io/streams/gzip.h"
#include "platform/large_vector.h"
#include "platform/parallel.h"

namespace splinecast::io {
namespace {

constexpr int bare_deflate = -MAX_WBITS, gzip_wrapped = 16 + MAX_WBITS;  // as zlib names them
constexpr size_t stored_header_bytes = 5;
constexpr size_t longest_stored_block = stored_header_bytes + UINT16_MAX;

// Inflates a piece of a file and keeps nothing. zlib, unlike ISA-L, can begin at any bit and stop at each block.
class BlockFollower {
 public:
  explicit BlockFollower(std::string_view data) : data_(data) {
    if (inflateInit2(&stream_, bare_deflate) != Z_OK) throw std::bad_alloc();
  }
  BlockFollower(const BlockFollower&) = delete;
  ~BlockFollower() { inflateEnd(&stream_); }

  // Whether a valid table of codes begins at this bit. If so, the blocks are followed from there.
  bool begin_block(size_t bit) {
    const unsigned head = load<uint32_t>(&data_[bit / 8], std::endian::little) >> bit % 8;
    if ((head >> 1 & 3) != 2 || (head >> 3 & 31) > 29 || (head >> 8 & 31) > 29) return false;
    begin(bit / 8 + 1, bare_deflate);
    inflatePrime(&stream_, static_cast<int>(8 - bit % 8), static_cast<int>(head & 0xFF));
    if (step(Z_TREES) != Z_OK) return false;
    static constexpr Bytef history[1 << MAX_WBITS] = {};
    return inflateSetDictionary(&stream_, history, sizeof history) == Z_OK;
  }
  void begin_member(size_t byte) { begin(byte, gzip_wrapped); }

  // Goes on, at most to the end of a block. Z_BUF_ERROR says that the data has run out.
  int step(int until = Z_BLOCK) {
    stream_.next_out = output_.data();
    stream_.avail_out = output_.size();
    const int status = inflate(&stream_, until);
    inflated_ += output_.size() - stream_.avail_out;
    return status;
  }

  bool between_blocks() const { return (stream_.data_type & 128) != 0; }
  size_t position() const { return data_.size() - stream_.avail_in; }
  uint64_t inflated() const { return inflated_; }

 private:
  void begin(size_t byte, int wrapping) {
    inflateReset2(&stream_, wrapping);
    stream_.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(data_.data() + byte));
    stream_.avail_in = data_.size() - byte;
  }

  std::string_view data_;
  z_stream stream_{};
  std::vector<Bytef> output_ = std::vector<Bytef>(1 << 16);
  uint64_t inflated_ = 0;
};

// Stored blocks show their content as it is, which may be deflate data of its own, with its own end.
bool has_stored_blocks(std::string_view tail) {
  const auto stored_length = [&](size_t at) -> size_t {
    if (at + 4 > tail.size()) return 0;
    const auto lengths = load<uint32_t>(&tail[at], std::endian::little);
    return (lengths >> 16) == (~lengths & 0xFFFF) ? lengths & 0xFFFF : 0;
  };
  for (size_t at = 0; at < tail.size(); ++at) {
    const size_t length = stored_length(at);
    if (length > 0 && stored_length(at + length + stored_header_bytes) > 0) return true;
  }
  return false;
}

constexpr uint64_t most_probed_bytes = 300 << 20;  // inflated

// From a block that may be one by chance, as a few in a million places are, to the end of `tail`.
DeflateEnd follow_blocks(BlockFollower& blocks, std::string_view tail, size_t trailer_bytes) {
  // Chance makes no three long blocks in a row, and content shows over no such span without two stored blocks.
  constexpr size_t long_block_bytes = 1024, least_long_blocks = 3, least_span = 2 * longest_stored_block;
  const size_t first = blocks.position();
  size_t boundary = first, long_blocks = 0;
  for (size_t unread_trailer = trailer_bytes; blocks.inflated() < most_probed_bytes;) {
    const int status = blocks.step();
    if (status == Z_OK) {
      if (!blocks.between_blocks()) continue;
      long_blocks += blocks.position() - boundary >= long_block_bytes;
      boundary = blocks.position();
      continue;
    }
    const size_t next = blocks.position() + unread_trailer;
    if (status == Z_STREAM_END && next < tail.size() && is_gzip(tail.substr(next))) {
      blocks.begin_member(next);
      unread_trailer = 0;
      continue;
    }
    if (long_blocks < least_long_blocks || boundary - first <= least_span) break;
    if (status == Z_STREAM_END && next <= tail.size()) return {.offset = next - trailer_bytes};
    return {.cut = status == Z_STREAM_END || status == Z_BUF_ERROR};
  }
  return {};
}

bool begins_gzip_member(const File& file, uint64_t offset) {
  std::string head(1 << 17, '\0');
  head.resize(file.read_at(offset, head.data(), head.size()));
  BlockFollower blocks(head);
  blocks.begin_member(0);
  int status = Z_OK;
  while (status == Z_OK) status = blocks.step();
  return status != Z_DATA_ERROR;
}

}  // namespace

DeflateEnd find_deflate_end(const File& file, uint64_t start, size_t trailer_bytes) {
  // gzip's blocks take tens of kilobytes, and those of other packers hundreds.
  for (const size_t tail_bytes : {256 << 10, 2 << 20}) {
    if (file.size() - start < tail_bytes) break;
    std::string tail(tail_bytes, '\0');
    file.read_at(file.size() - tail.size(), tail.data(), tail.size());
    if (has_stored_blocks(tail)) break;
    BlockFollower blocks(tail);
    for (size_t bit = 0; bit / 8 < tail.size() / 4; ++bit) {
      if (!blocks.begin_block(bit)) continue;
      DeflateEnd end = follow_blocks(blocks, tail, trailer_bytes);
      if (end.offset) *end.offset += file.size() - tail.size();
      if (end.cut || end.offset || blocks.inflated() >= most_probed_bytes) return end;
    }
  }
  return {};
}

bool has_later_gzip_member(const File& file, uint64_t start) {
  constexpr size_t piece_bytes = 1 << 18, task_bytes = 8 << 20;
  std::atomic<bool> found = false;
  parallel_for(file.size() - start - 1, task_bytes, [&](size_t begin, size_t end) {
    LargeVector<char> bytes(piece_bytes + gzip_signature.size() - 1);
    for (uint64_t offset = start + 1 + begin; offset < start + 1 + end && !found; offset += piece_bytes) {
      const std::string_view piece(bytes.data(), file.read_at(offset, bytes.data(), bytes.size()));
      for (size_t at = 0; !found && (at = piece.find(gzip_signature, at)) != piece.npos; ++at) {
        if (begins_gzip_member(file, offset + at)) found = true;
      }
    }
  });
  return found;
}

}  // namespace splinecast::io
