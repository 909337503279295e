#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>

namespace splinecast::io {

// A regular file, open for reading. Pipes and devices, which may block or never end, are refused.
class File {
 public:
  explicit File(const std::filesystem::path& path);
  // Stands in for a file that has to be inflated. `read` is asked only for bytes within `size`.
  using Reader = std::function<void(uint64_t offset, char* bytes, size_t count)>;
  File(uint64_t size, Reader read) : stand_in_(std::move(read)), size_(size) {}
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File();

  uint64_t size() const { return size_; }
  bool is_on_disk() const { return !stand_in_; }
  // Reads fewer than `count` bytes only at the end of the file. Threads may share one File.
  size_t read_at(uint64_t offset, char* bytes, size_t count) const;

 private:
  int descriptor_ = -1;
  Reader stand_in_;
  uint64_t size_ = 0;
};

}  // namespace splinecast::io
