#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "base/progress.h"
#include "io/file.h"

namespace splinecast::io {

// Bytes read from front to back, out of a file or a decoder. It knows the most that it can still hold, so a header's
// promise is checked before anything is allocated for it.
class Stream {
 public:
  // Fills the front of a block and returns how much of it; 0 at the end.
  using Pull = std::function<size_t(char*, size_t)>;

  // The file as it is stored. `progress` hears how far into it the reading has come.
  explicit Stream(const std::filesystem::path& path, Progress progress = {});
  explicit Stream(std::shared_ptr<const File> file, Progress progress = {});
  // `rehearse` may decode a given number of bytes from the start, keeping none, to fail if there are fewer.
  Stream(Pull pull, uint64_t most_bytes, std::function<void(uint64_t)> rehearse = {})
      : pull_(std::move(pull)), rehearse_(std::move(rehearse)), most_bytes_(most_bytes) {}

  // The next bytes, at least `count` of them unless the stream ends first. The view lasts until the next read.
  std::string_view peek(size_t count) {
    if (buffer_.size() - used_ < count) refill(count);
    return std::string_view(buffer_).substr(used_);
  }
  // Moves past bytes that `peek` showed.
  void consume(size_t count) { used_ += count; }

  // These three refuse a stream that is too short. `require` can only be sure for a plain file.
  void require(uint64_t count) const;
  void read(void* bytes, size_t count);
  void skip(uint64_t count);

  // Before much memory is spent on the stream's last `count` bytes: a closer look than `require`, if there is doubt.
  void rehearse(uint64_t count) const {
    if (rehearse_) rehearse_(position() + count);
  }

  std::string read(size_t count);
  size_t read_some(char* bytes, size_t count);
  // Moves to the end, which verifies checksums, but not much further than `most` bytes. Returns how many it passed.
  uint64_t drain(uint64_t most);
  // Reports progress, and so lets a decoder that has long needed no input be cancelled.
  void report() const;

  uint64_t position() const { return pulled_ - (buffer_.size() - used_); }
  uint64_t most_left() const { return most_bytes_ - std::min(most_bytes_, position()); }
  // Null unless the bytes are those of a file, at the same positions.
  const File* file() const { return file_.get(); }

 private:
  size_t pull(char* bytes, size_t count);
  void refill(size_t count);
  [[noreturn]] void fail_short(uint64_t wanted_end) const;

  std::shared_ptr<const File> file_;
  Pull pull_;
  std::function<void(uint64_t)> rehearse_;
  Progress progress_;
  uint64_t most_bytes_ = 0;
  uint64_t pulled_ = 0;
  std::string buffer_;
  size_t used_ = 0;
};

}  // namespace splinecast::io
