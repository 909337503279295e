#include "io/gzip.h"

#include <isa-l/igzip_lib.h>

#include "base/error.h"
#include "io/input_limits.h"
#include "io/scalar_type.h"
#include "io/seek_index.h"

namespace splinecast::io {

// ISA-L's state points to nothing between calls, so a copy can go on from the same place.
struct Inflater : inflate_state {};

namespace {

class GzipContent {
 public:
  GzipContent(Stream source, SeekIndex* index) : source_(std::move(source)), index_(source_.file() ? index : nullptr) {
    if (index_) key_ = fmt::format("{} {}", source_.file()->identity(), source_.position());
    begin_member();
  }

  size_t operator()(char* bytes, size_t count) {
    if (!bytes) return leap(count);
    source_.report();
    size_t given = 0;
    while (given == 0 && !finished()) {
      given = inflate_some(bytes, std::min<size_t>(count, seek_mark_spacing));
      if (finished() && is_gzip(source_.peek(3))) begin_member();
    }
    given_ += given;
    if (index_ && given_ >= marked_ + seek_mark_spacing) {
      index_->add(key_, {given_, source_.position(), std::make_shared<Inflater>(inflater_)});
      marked_ = given_;
    }
    return given;
  }

 private:
  bool finished() const { return inflater_.block_state == ISAL_BLOCK_FINISH; }

  void begin_member() {
    // ISA-L forgets a header's flags between calls, so it must see the header whole.
    constexpr size_t longest_header = 1 << 17;
    isal_inflate_init(&inflater_);
    inflater_.crc_flag = is_gzip(source_.peek(longest_header)) ? ISAL_GZIP : ISAL_ZLIB;
  }

  size_t inflate_some(char* bytes, size_t room) {
    const std::string_view input = source_.peek(1);
    inflater_.next_in = reinterpret_cast<uint8_t*>(const_cast<char*>(input.data()));
    inflater_.avail_in = input.size();
    inflater_.next_out = reinterpret_cast<uint8_t*>(bytes);
    inflater_.avail_out = room;
    if (const int status = isal_inflate(&inflater_); status != ISAL_DECOMP_OK) {
      fail("the compressed data is damaged: {}",
           status == ISAL_INCORRECT_CHECKSUM ? "its checksum is wrong" : "it is not valid gzip or zlib");
    }
    const size_t taken = input.size() - inflater_.avail_in, given = room - inflater_.avail_out;
    if (taken == 0 && given == 0 && !finished())
      fail("the file is cut short: its compressed data stops before its end");
    source_.consume(taken);
    return given;
  }

  uint64_t leap(uint64_t most) {
    const auto mark = index_->last_before(key_, given_ + most);
    if (!mark || mark->given <= given_ || mark->taken < source_.position()) return 0;
    source_.skip(mark->taken - source_.position());
    inflater_ = *mark->inflater;
    marked_ = mark->given;
    return mark->given - std::exchange(given_, mark->given);
  }

  Stream source_;
  SeekIndex* index_;
  std::string key_;
  Inflater inflater_{};
  uint64_t given_ = 0;
  uint64_t marked_ = 0;
};

// A gzip file ends in its last member's length, modulo 2^32.
std::optional<uint32_t> gzip_length(Stream& source) {
  char trailer[4] = {};
  if (!source.file() || !is_gzip(source.peek(sizeof trailer))) return std::nullopt;
  source.file()->read_at(source.file()->size() - sizeof trailer, trailer, sizeof trailer);
  return load<uint32_t>(trailer, std::endian::little);
}

}  // namespace

Stream from_gzip(Stream source, SeekIndex* index) {
  const auto doubts = [length = gzip_length(source)](Promise promise) {
    constexpr uint32_t usual_surplus = 4096;  // such as OpenDX's last lines
    return !promise.exact || !length || *length - static_cast<uint32_t>(promise.bytes) > usual_surplus;
  };
  const uint64_t most_bytes = most_inflated(source.most_left(), max_deflate_ratio);
  const bool leaps = index && source.file();
  return Stream({GzipContent(std::move(source), index), most_bytes, doubts, leaps});
}

}  // namespace splinecast::io
