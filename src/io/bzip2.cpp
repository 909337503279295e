#include "io/bzip2.h"

#include <bzlib.h>

#include "base/error.h"
#include "base/text.h"
#include "io/input_limits.h"

namespace splinecast::io {
namespace {

[[noreturn]] void refuse_cut_bzip2() { fail("the file is cut short: its compressed data stops before its end"); }

// Each block and each end begins with its own 48 bits, at any bit of a byte. Bytes of another kind may follow the end.
bool stops_within_a_block(const File& file) {
  constexpr uint64_t block_mark = 0x314159265359, end_mark = 0x177245385090;
  constexpr uint64_t longest_block = 1 << 20;
  std::string tail(std::min(file.size(), longest_block), '\0');
  file.read_at(file.size() - tail.size(), tail.data(), tail.size());
  uint64_t window = 0;
  for (auto byte = tail.rbegin(); byte != tail.rend(); ++byte) {
    window = window >> 8 | uint64_t{static_cast<unsigned char>(*byte)} << 56;
    for (int bit = 0; bit < 8; ++bit) {
      const uint64_t bits = window << bit >> 16;
      if (bits == block_mark || bits == end_mark) return bits == block_mark;
    }
  }
  return false;
}

struct Bunzipper : bz_stream {
  Bunzipper() : bz_stream{} {
    if (BZ2_bzDecompressInit(this, 0, 0) != BZ_OK) throw std::bad_alloc();
  }
  Bunzipper(const Bunzipper&) = delete;
  ~Bunzipper() { BZ2_bzDecompressEnd(this); }
};

class Bzip2Content {
 public:
  explicit Bzip2Content(Stream source) : start_(source), source_(std::move(source)) {}
  // The library's state cannot be copied, so a copy decodes its way to the same place when it is first read.
  Bzip2Content(const Bzip2Content& other) : start_(other.start_), source_(other.start_), given_(other.given_) {}
  Bzip2Content(Bzip2Content&&) = default;

  size_t operator()(char* bytes, size_t count) {
    while (decoded_ < given_) {
      if (decode_some(bytes, std::min<uint64_t>(count, given_ - decoded_)) == 0)
        fail("the file changed while it was read");
    }
    const size_t given = decode_some(bytes, count);
    given_ += given;
    return given;
  }

 private:
  size_t decode_some(char* bytes, size_t count) {
    const size_t room = std::min<size_t>(count, 1 << 22);
    source_.report();
    size_t given = 0;
    while (given == 0 && (member_ || is_bzip2(source_.peek(5)))) {
      if (!member_) member_ = std::make_unique<Bunzipper>();
      const std::string_view input = source_.peek(1);
      member_->next_in = const_cast<char*>(input.data());
      member_->avail_in = input.size();
      member_->next_out = bytes;
      member_->avail_out = room;
      const int status = BZ2_bzDecompress(member_.get());
      if (status != BZ_OK && status != BZ_STREAM_END) fail("the compressed data is damaged: bzip2 error {}", status);
      source_.consume(input.size() - member_->avail_in);
      given = room - member_->avail_out;
      if (status == BZ_STREAM_END) member_.reset();
      if (member_ && input.empty() && given == 0) refuse_cut_bzip2();
    }
    decoded_ += given;
    return given;
  }

  Stream start_;
  Stream source_;
  std::unique_ptr<Bunzipper> member_;
  uint64_t given_ = 0;
  uint64_t decoded_ = 0;
};

}  // namespace

bool is_bzip2(std::string_view head) {
  return head.starts_with("BZh") && head.size() >= 5 && is_digit(head[3]) && (head[4] == '1' || head[4] == '\x17');
}

Stream from_bzip2(Stream source) {
  if (source.file() && stops_within_a_block(*source.file())) refuse_cut_bzip2();
  // A second pass is so slow that only a ratio past any ordinary one earns it.
  const auto doubts = [size = source.most_left()](Promise promise) { return promise.bytes / max_whole_ratio > size; };
  const uint64_t most_bytes = most_inflated(source.most_left(), max_bzip2_ratio);
  return Stream({Bzip2Content(std::move(source)), most_bytes, doubts});
}

}  // namespace splinecast::io
