#include "io/streams/gzip.h"

#include <isa-l/igzip_lib.h>

#include "base/error.h"
#include "io/input_limits.h"
#include "io/streams/binary.h"
#include "io/streams/deflate_probe.h"
#include "io/streams/seek_index.h"

namespace splinecast::io {
namespace {

struct DeflateWrapping {
  uint32_t code;  // ISA-L's
  size_t trailer_bytes;
};
constexpr DeflateWrapping gzip_wrapping{ISAL_GZIP, 8}, zlib_wrapping{ISAL_ZLIB, 4}, no_wrapping{ISAL_DEFLATE, 0};

class DeflateContent {
 public:
  DeflateContent(Stream source, DeflateWrapping wrapping, SeekMarks marks)
      : source_(std::move(source)), marks_(std::move(marks)) {
    begin_member(wrapping);
  }

  size_t operator()(char* bytes, size_t count) {
    if (!bytes) return leap(count);
    source_.report();
    size_t given = 0;
    while (given == 0 && !finished()) {
      given = inflate_some(bytes, std::min<size_t>(count, seek_mark_spacing));
      if (finished() && is_gzip(source_.peek(3))) begin_member(gzip_wrapping);
    }
    given_ += given;
    if (marks_.due(given_)) marks_.add({given_, source_.position(), inflater_});
    return given;
  }

 private:
  bool finished() const { return inflater_.block_state == ISAL_BLOCK_FINISH; }

  void begin_member(DeflateWrapping wrapping) {
    // ISA-L forgets a header's flags between calls, so it must see the header whole.
    constexpr size_t longest_header = 1 << 17;
    source_.peek(longest_header);
    isal_inflate_init(&inflater_);
    inflater_.crc_flag = wrapping.code;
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
    if (taken == 0 && given == 0 && !finished()) refuse_cut_compression();
    source_.consume(taken);
    return given;
  }

  uint64_t leap(uint64_t most) {
    const auto mark = marks_.leap(source_, given_, most);
    if (!mark) return 0;
    inflater_ = std::any_cast<const inflate_state&>(mark->state);
    return mark->given - std::exchange(given_, mark->given);
  }

  Stream source_;
  SeekMarks marks_;
  inflate_state inflater_{};  // it points to nothing between calls, so a copy can go on from the same place
  uint64_t given_ = 0;
};

// Judges a promise by the end of a file, for `Stream::doubts`.
struct DeflateDoubts {
  Stream source;  // at the data's start
  DeflateWrapping wrapping;

  // A gzip member ends in its length, modulo 2^32.
  uint32_t length_before(uint64_t end) const {
    char length[4] = {};
    source.file()->read_at(end - sizeof length, length, sizeof length);
    return load<uint32_t>(length, std::endian::little);
  }

  bool operator()(Promise promise) const {
    constexpr uint32_t usual_surplus = 4096;  // such as padding
    const File* file = source.file();
    if (!file) return true;
    const auto surplus = [&](uint32_t length) { return length - static_cast<uint32_t>(promise.bytes); };
    const bool comparable = promise.exact && wrapping.code == ISAL_GZIP;
    if (comparable && surplus(length_before(file->size())) <= usual_surplus) return false;

    const DeflateEnd end = find_deflate_end(*file, source.position(), wrapping.trailer_bytes);
    if (end.cut) refuse_cut_compression();
    if (!comparable || !end.offset) return true;
    const uint32_t length = length_before(*end.offset + wrapping.trailer_bytes);
    if (surplus(length) <= max_surplus_bytes || has_later_gzip_member(*file, source.position())) return true;
    fail("the file is cut short, or its sizes are wrong: gzip's trailer counts {} bytes where {} are due", length,
         promise.bytes);
  }
};

Stream open_deflate(Stream source, DeflateWrapping wrapping, SeekIndex* index) {
  const SeekMarks marks(index, source);
  const DeflateDoubts doubts{source, wrapping};
  const uint64_t most_bytes = most_inflated(source.most_left(), max_deflate_ratio);
  return Stream({DeflateContent(std::move(source), wrapping, marks), most_bytes, doubts, marks.in_use()});
}

}  // namespace

Stream from_gzip(Stream source, SeekIndex* index) {
  const DeflateWrapping wrapping = is_gzip(source.peek(3)) ? gzip_wrapping : zlib_wrapping;
  return open_deflate(std::move(source), wrapping, index);
}

Stream from_deflate(Stream source, SeekIndex* index) { return open_deflate(std::move(source), no_wrapping, index); }

}  // namespace splinecast::io
