#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

namespace splinecast::io {

struct Inflater;

// Places within gzip and zlib data from which inflation can go on. Reads that share one inflate a series once, and then
// little more than the frame that each asks for. It takes 2% of the inflated size. Threads may share it.
class SeekIndex {
 public:
  struct Mark {
    uint64_t given = 0;  // inflated bytes before it
    uint64_t taken = 0;  // its position in the file
    std::shared_ptr<const Inflater> inflater;
  };

  // `data` names a file as it is now, and where the compressed data begins in it.
  std::optional<Mark> last_before(const std::string& data, uint64_t given) const;
  // Kept only if it lies `seek_mark_spacing` past the last.
  void add(const std::string& data, Mark mark);

 private:
  mutable std::mutex mutex_;
  std::map<std::string, std::vector<Mark>> marks_;
};

}  // namespace splinecast::io
