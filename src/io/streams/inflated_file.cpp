#include "io/streams/inflated_file.h"

#include <list>
#include <mutex>

#include "base/error.h"
#include "io/input_limits.h"
#include "io/streams/seek_index.h"

namespace splinecast::io {
namespace {

class InflatedParts {
 public:
  InflatedParts(std::shared_ptr<const File> packed, uint64_t start, Stream (*decode)(Stream, SeekIndex*))
      : packed_(std::move(packed)), start_(start), decode_(decode) {}

  // The first pass, which leaves marks to come back to. Returns the size.
  uint64_t survey(const Progress& progress) {
    const uint64_t limit = std::max(max_whole_bytes, most_inflated(packed_->size(), max_whole_ratio));
    Stream stream = open(progress);
    stream.doubts({0, false});  // refuses a cut that shows at the end
    while (read_part(stream).bytes.size() == part_bytes && stream.position() <= limit) {
    }
    if (stream.position() > limit)
      fail("it inflates past the limit of {} bytes for this format; decompress it first", limit);
    return stream.position();
  }

  void read_at(uint64_t offset, char* bytes, size_t count) {
    const std::lock_guard lock(mutex_);
    for (size_t done = 0; done < count;) {
      const size_t within = (offset + done) % part_bytes;
      const LargeVector<char>& part = part_at(offset + done - within).bytes;
      if (within >= part.size()) fail("the file became shorter while it was read");
      done += std::string_view(part.data(), part.size()).copy(bytes + done, count - done, within);
    }
  }

 private:
  static constexpr size_t part_bytes = seek_mark_spacing, most_parts = 4;

  struct Part {
    uint64_t offset = 0;
    LargeVector<char> bytes;
  };

  Stream open(const Progress& progress) {
    Stream source(packed_, progress);
    source.skip(start_);
    return decode_(std::move(source), &index_);
  }

  const Part& read_part(Stream& stream) {
    Part part;
    if (parts_.size() == most_parts) {
      part = std::move(parts_.back());
      parts_.pop_back();
    }
    part.offset = stream.position();
    part.bytes.resize(part_bytes);
    part.bytes.resize(stream.read_up_to(part.bytes.data(), part_bytes));
    return parts_.emplace_front(std::move(part));
  }

  const Part& part_at(uint64_t offset) {
    if (const auto held = std::ranges::find(parts_, offset, &Part::offset); held != parts_.end()) {
      parts_.splice(parts_.begin(), parts_, held);
      return *held;
    }
    if (!cursor_ || cursor_->position() > offset) cursor_ = open({});
    cursor_->skip(offset - cursor_->position());
    return read_part(*cursor_);
  }

  std::shared_ptr<const File> packed_;
  uint64_t start_;
  Stream (*decode_)(Stream, SeekIndex*);
  SeekIndex index_;
  std::mutex mutex_;
  std::optional<Stream> cursor_;
  std::list<Part> parts_;  // the last one used comes first
};

}  // namespace

std::shared_ptr<const File> open_inflated(const std::shared_ptr<const File>& packed, uint64_t start,
                                          Stream (*decode)(Stream, SeekIndex*), const Progress& progress) {
  const auto parts = std::make_shared<InflatedParts>(packed, start, decode);
  return std::make_shared<File>(parts->survey(progress), std::bind_front(&InflatedParts::read_at, parts));
}

}  // namespace splinecast::io
