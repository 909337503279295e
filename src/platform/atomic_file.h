#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "base/error.h"
#include "platform/native_file.h"

namespace splinecast {

// Output that appears whole or not at all. Until `commit`, a file at `path` stays as it was.
class AtomicFile {
 public:
  explicit AtomicFile(const std::filesystem::path& path);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  void write(std::string_view bytes);
  // Replaces bytes already written, for a header whose content is known last.
  void write_at(size_t offset, std::string_view bytes);
  void commit();

  // Where the bytes lie until `commit`, for another program to write to. It has the extension of `path`.
  const std::filesystem::path& draft_path() const { return draft_; }

 private:
  std::filesystem::path path_;
  std::filesystem::path draft_;
  std::optional<NativeFile> file_;
};

// A hidden name beside `path` that is not in use.
std::filesystem::path draft_beside(const std::filesystem::path& path);

// Runs `work`, and puts a failure of the system's down to `path`.
template <typename Work>
void writing_to(const std::filesystem::path& path, const Work& work) {
  try {
    work();
  } catch (const std::system_error& error) {
    fail("{}: cannot write: {}", path.string(), cause_of(error.code()));
  }
}

void write_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace splinecast
