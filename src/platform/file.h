#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "platform/native_file.h"

namespace splinecast::io {

// What writing to a file changes.
struct FileVersion {
  uint64_t size = 0;
  uint64_t modified = 0;  // in nanoseconds

  // Refuses another version.
  void require(const FileVersion& found) const;
};

// A regular file, open for reading. Pipes and devices, which may block or never end, are refused.
class File {
 public:
  explicit File(const std::filesystem::path& path);
  // Stands in for a file that has to be inflated. `read` is asked only for bytes within `size`.
  using Reader = std::function<void(uint64_t offset, char* bytes, size_t count)>;
  File(uint64_t size, Reader read) : stand_in_(std::move(read)), size_(size) {}

  uint64_t size() const { return size_; }
  bool is_on_disk() const { return !stand_in_; }
  // Reads fewer than `count` bytes only at the end of the file. Threads may share one File.
  size_t read_at(uint64_t offset, char* bytes, size_t count) const;
  FileVersion version() const { return {size_, modified_}; }
  // Refuses a file that has been written to since it was opened. Another that has taken its name does not count.
  void require_unchanged() const;

 private:
  std::optional<NativeFile> file_;
  Reader stand_in_;
  uint64_t size_ = 0;
  uint64_t modified_ = 0;
};

// A file that is opened anew for each read, as it was at first.
class WatchedFile {
 public:
  explicit WatchedFile(const std::filesystem::path& path);

  // Absolute, since the working folder may change.
  const std::filesystem::path& path() const { return path_; }
  void require_unchanged() const;

 private:
  std::filesystem::path path_;
  FileVersion version_;
};

// Refuses a file that ends sooner.
void read_exactly(const NativeFile& file, uint64_t offset, char* bytes, size_t count);

}  // namespace splinecast::io
