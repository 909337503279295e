#include "io/streams/stream.h"

#include <algorithm>

#include "base/error.h"

namespace splinecast::io {
namespace {
constexpr size_t stream_block = 1 << 16;
}

Stream::Stream(const std::filesystem::path& path, Progress progress)
    : Stream(std::make_shared<File>(path), std::move(progress)) {}

Stream::Stream(std::shared_ptr<const File> file, Progress progress)
    : file_(std::move(file)), progress_(std::move(progress)), most_bytes_(file_->size()) {}

void Stream::require(uint64_t count) const {
  if (count <= most_left()) return;
  if (file_)
    fail("the file is cut short: {} bytes are needed from byte {} on, and {} are left", count, position(), most_left());
  fail("the file is cut short: {} more bytes are needed, and it can hold {} at most", count, most_left());
}

void Stream::read(void* bytes, size_t count) {
  const uint64_t end = position() + count;
  if (read_up_to(static_cast<char*>(bytes), count) < count) fail_short(end);
}

size_t Stream::read_up_to(char* bytes, size_t count) {
  size_t done = 0;
  for (size_t got = 1; got > 0 && done < count; done += got) got = read_some(bytes + done, count - done);
  return done;
}

std::string Stream::read(size_t count) {
  require(count);
  std::string bytes(count, '\0');
  read(bytes.data(), count);
  return bytes;
}

size_t Stream::read_some(char* bytes, size_t count) {
  if (used_ == buffer_.size() && count >= stream_block) return pull(bytes, count);
  const size_t got = peek(1).copy(bytes, count);
  consume(got);
  return got;
}

void Stream::skip(uint64_t count) {
  require(count);
  const uint64_t end = position() + count;
  if (end > pulled_ && file_) {
    used_ = buffer_.size();
    pulled_ = end;
    report();
  }
  while (position() < end) {
    const size_t available = peek(1).size();
    if (available == 0) fail_short(end);
    consume(std::min<uint64_t>(available, end - position()));
  }
}

uint64_t Stream::drain(uint64_t most) {
  const uint64_t start = position();
  if (file_) skip(most_left());
  while (position() - start <= most && !peek(1).empty()) used_ = buffer_.size();
  return position() - start;
}

void Stream::report() const {
  if (file_ && most_bytes_ > 0) progress_(static_cast<double>(pulled_) / static_cast<double>(most_bytes_));
}

size_t Stream::pull(char* bytes, size_t count) {
  const size_t got = file_ ? file_->read_at(pulled_, bytes, count) : decoder_.pull(bytes, count);
  if (file_) file_->require_unchanged();
  pulled_ += got;
  report();
  return got;
}

void Stream::refill(size_t count) {
  if (pulled_ >= most_bytes_) return;
  buffer_.erase(buffer_.begin(), buffer_.begin() + used_);
  used_ = 0;
  while (buffer_.size() < count && pulled_ < most_bytes_) {
    const size_t held = buffer_.size();
    buffer_.resize(held + std::min<uint64_t>(std::max(stream_block, count - held), most_bytes_ - pulled_));
    const size_t got = pull(buffer_.data() + held, buffer_.size() - held);
    buffer_.resize(held + got);
    if (got == 0) most_bytes_ = pulled_;
  }
}

void Stream::fail_short(uint64_t wanted_end) const {
  fail("the file is cut short: its data ends after {} bytes, where at least {} are needed", position(), wanted_end);
}

Stream stream_over(std::string_view bytes) {
  return Stream(std::make_shared<const File>(bytes.size(), [bytes](uint64_t offset, char* out, size_t count) {
    if (count > 0) bytes.copy(out, count, offset);
  }));
}

}  // namespace splinecast::io
