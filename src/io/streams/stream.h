#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "base/progress.h"
#include "platform/file.h"
#include "platform/large_vector.h"

namespace splinecast::io {

// Bytes read from front to back, out of a file or a decoder. It knows the most that it can still hold, so a header's
// sizes are checked before anything is allocated for them.
class Stream {
 public:
  struct Decoder {
    // Fills the front of a block and returns how much of it; 0 at the end.
    std::function<size_t(char*, size_t)> pull;
    uint64_t most_bytes = 0;
  };

  // The file as it is stored. `progress` hears how far into it the reading has come.
  explicit Stream(const std::filesystem::path& path, Progress progress = {});
  explicit Stream(std::shared_ptr<const File> file, Progress progress = {});
  explicit Stream(Decoder decoder) : most_bytes_(decoder.most_bytes), decoder_(std::move(decoder)) {}
  Stream(Stream&&) = default;
  Stream& operator=(Stream&&) = default;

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

  // Moves to the end, which verifies checksums, but not much further than `most` bytes. Returns how many it passed.
  uint64_t drain(uint64_t most);
  // Reports progress, and so lets a decoder that has long needed no input be cancelled.
  void report() const;

  uint64_t position() const { return pulled_ - (buffer_.size() - used_); }
  uint64_t most_left() const { return most_bytes_ - std::min(most_bytes_, position()); }
  // Null unless the bytes are those of a file, at the same positions, which is cheap to read in any order.
  const std::shared_ptr<const File>& file() const { return file_; }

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

// `bytes` must outlive the stream.
Stream stream_over(std::string_view bytes);

}  // namespace splinecast::io
