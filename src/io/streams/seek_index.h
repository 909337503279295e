#pragma once

#include <any>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

namespace splinecast::io {

class Stream;

// Places within compressed data from which decoding can go on. Reads that share one decode a series once, and then
// little more than the frame that each asks for. It takes 2% of the inflated size. Threads may share it.
class SeekIndex {
 public:
  struct Mark {
    uint64_t given = 0;  // inflated bytes before it
    uint64_t taken = 0;  // its position in the file
    std::any state;      // the decoder's
  };

  // `data` names a file as it is now, and where the compressed data begins in it.
  std::optional<Mark> last_before(const std::string& data, uint64_t given) const;
  // Kept only if it lies `seek_mark_spacing` past the last.
  void add(const std::string& data, Mark mark);

 private:
  mutable std::mutex mutex_;
  std::map<std::string, std::vector<Mark>> marks_;
};

// One decoder's use of an index. It does nothing where `index` is null, or `source` is no file.
class SeekMarks {
 public:
  SeekMarks(SeekIndex* index, const Stream& source);

  bool in_use() const { return index_ != nullptr; }
  // Whether a decoder that has given so many bytes should add a mark.
  bool due(uint64_t given) const;
  void add(SeekIndex::Mark mark);
  // Moves `source` on to the last mark within `most` bytes after `given`, if there is one.
  std::optional<SeekIndex::Mark> leap(Stream& source, uint64_t given, uint64_t most);

 private:
  SeekIndex* index_;
  std::string data_;
  uint64_t marked_ = 0;
};

}  // namespace splinecast::io
