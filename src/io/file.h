#pragma once

#include <cstdint>
#include <filesystem>

namespace splinecast::io {

// A regular file, open for reading. Pipes and devices, which may block or never end, are refused.
class File {
 public:
  explicit File(const std::filesystem::path& path);
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File();

  uint64_t size() const { return size_; }
  // Reads fewer than `count` bytes only at the end of the file. Threads may share one File.
  size_t read_at(uint64_t offset, char* bytes, size_t count) const;

 private:
  int descriptor_ = -1;
  uint64_t size_ = 0;
};

}  // namespace splinecast::io
