#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "base/progress.h"
#include "platform/file.h"
#include "platform/large_vector.h"

namespace splinecast::io {

// What a header says of a stream's length.
struct Promise {
  uint64_t bytes = 0;
  bool exact = true;  // or else the least: of text, or where other data may follow
};

// Bytes read from front to back, out of a file or a decoder. It knows the most that it can still hold, so a header's
// promise is checked before anything is allocated for it. A copy reads on by itself, unless the bytes come from a pipe.
class Stream {
 public:
  struct Decoder {
    // Fills the front of a block and returns how much of it; 0 at the end.
    std::function<size_t(char*, size_t)> pull;
    uint64_t most_bytes = 0;
    // As `Stream::doubts`, from the first byte on. Empty where `most_bytes` is as good as the length.
    std::function<bool(Promise)> doubts;
    // Whether `pull` takes a null block, and then passes over as many of the bytes as it can without decoding them.
    bool leaps = false;
  };

  // The file as it is stored. `progress` hears how far into it the reading has come.
  explicit Stream(const std::filesystem::path& path, Progress progress = {});
  explicit Stream(std::shared_ptr<const File> file, Progress progress = {});
  explicit Stream(Decoder decoder) : most_bytes_(decoder.most_bytes), decoder_(std::move(decoder)) {}

  // The next bytes, at least `count` of them unless the stream ends first. The view lasts until the next read.
  std::string_view peek(size_t count) {
    if (buffer_.size() - used_ < count) refill(count);
    return {buffer_.data() + used_, buffer_.size() - used_};
  }
  // Moves past bytes that `peek` showed.
  void consume(size_t count) { used_ += count; }

  // These refuse a stream that is too short. `require` can only be sure for a plain file.
  void require(uint64_t count) const;
  void read(void* bytes, size_t count);
  std::string read(size_t count);
  void skip(uint64_t count);
  // Returns how many it read: fewer than `count` only at the end.
  size_t read_up_to(char* bytes, size_t count);

  // Whether a promise about the bytes that are left is worth a pass of its own over them, to see if it is kept.
  // Where the end of a compressed file shows that it is not, this refuses the file.
  bool doubts(Promise rest) const {
    return decoder_.doubts ? decoder_.doubts({position() + rest.bytes, rest.exact}) : !rest.exact;
  }

  // Moves to the end, which verifies checksums, but not much further than `most` bytes. Returns how many it passed.
  uint64_t drain(uint64_t most);
  // Reports progress, and so lets a decoder that has long needed no input be cancelled.
  void report() const;

  uint64_t position() const { return pulled_ - (buffer_.size() - used_); }
  uint64_t most_left() const { return most_bytes_ - std::min(most_bytes_, position()); }
  // Null unless the bytes are those of a file on disk, at the same positions, which is cheap to read in any order.
  const File* file() const { return file_ && file_->is_on_disk() ? file_.get() : nullptr; }

 private:
  size_t read_some(char* bytes, size_t count);
  size_t pull(char* bytes, size_t count);
  void refill(size_t count);
  [[noreturn]] void fail_short(uint64_t wanted_end) const;

  std::shared_ptr<const File> file_;
  Progress progress_;
  uint64_t most_bytes_ = 0;
  Decoder decoder_;
  uint64_t pulled_ = 0;
  LargeVector<char> buffer_;
  size_t used_ = 0;
};

[[noreturn]] void refuse_cut_compression();

}  // namespace splinecast::io
