#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>

namespace splinecast::io {

// A regular file, open for reading. Pipes and devices, which may block or never end, are refused.
class File {
 public:
  explicit File(const std::filesystem::path& path);
  // Stands in for a file that had to be inflated.
  static std::shared_ptr<const File> in_memory(std::string bytes);
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File();

  uint64_t size() const { return size_; }
  // The same text for the same file on disk, until it changes.
  std::string identity() const;
  // Reads fewer than `count` bytes only at the end of the file. Threads may share one File.
  size_t read_at(uint64_t offset, char* bytes, size_t count) const;

 private:
  File() = default;

  int descriptor_ = -1;
  std::string bytes_;
  uint64_t size_ = 0;
};

}  // namespace splinecast::io
