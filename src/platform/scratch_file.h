#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

#include "platform/native_file.h"

namespace splinecast::io {

// Room on disk for what is too large for memory. It has no name, so nothing is left however the program ends.
class ScratchFile {
 public:
  // In the cache folder, since /tmp is often memory. It leaves a tenth of the disk's free space, and refuses at once
  // where `expected_bytes` would not.
  explicit ScratchFile(uint64_t expected_bytes);

  uint64_t size() const { return size_; }
  void append(const char* bytes, size_t count);
  // The bytes must lie within the size. Threads may read at once.
  void read_at(uint64_t offset, char* bytes, size_t count) const;

 private:
  void require_room(uint64_t bytes) const;

  std::filesystem::path folder_;
  std::optional<NativeFile> file_;
  uint64_t size_ = 0;
  uint64_t most_bytes_ = 0;
};

}  // namespace splinecast::io
