#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace splinecast {

// A folder of output that appears whole or not at all. Until `commit`, one at `path` stays as it was.
class AtomicFolder {
 public:
  explicit AtomicFolder(const std::filesystem::path& path);
  AtomicFolder(const AtomicFolder&) = delete;
  AtomicFolder& operator=(const AtomicFolder&) = delete;
  ~AtomicFolder();

  // `name` may hold folders, which are made. Threads may write at once.
  void write(const std::string& name, std::string_view bytes) const;
  // Deletes any folder that was at `path`, with all that it holds.
  void commit();

  const std::filesystem::path& draft_path() const { return draft_; }

 private:
  std::filesystem::path path_;
  std::filesystem::path draft_;
};

}  // namespace splinecast
