#pragma once

#include <filesystem>
#include <string_view>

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
  [[noreturn]] void fail_from_errno() const;

  std::filesystem::path path_;
  std::filesystem::path draft_;
  int descriptor_ = -1;
};

void write_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace splinecast
