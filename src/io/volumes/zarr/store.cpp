#include "io/volumes/zarr/store.h"

#include <algorithm>

#include "base/text.h"
#include "base/words.h"
#include "io/input_limits.h"
#include "platform/file.h"

namespace splinecast::io::zarr {
namespace {

class FolderStore : public Store {
 public:
  explicit FolderStore(const std::filesystem::path& folder) : root_(canonical(folder)) {}

  std::optional<std::string> get(const std::string& key, Part part, const Progress& /*check*/) const override {
    const std::filesystem::path path = root_ / key;
    if (is_absent(path)) return std::nullopt;
    const File file(path);
    if (part.kind == Part::Kind::whole) {
      if (file.size() > part.count) fail("the file has {} bytes, and should have at most {}", file.size(), part.count);
      part.count = file.size();
    }
    if (part.count > file.size() || part.offset > file.size() - part.count) fail("the file is cut short");
    std::string bytes(part.count, '\0');
    file.read_at(part.kind == Part::Kind::tail ? file.size() - part.count : part.offset, bytes.data(), bytes.size());
    return bytes;
  }

  std::vector<std::string> folders_in(const std::string& key) const override {
    std::vector<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(root_ / key)) {
      if (entry.is_directory() && !entry.is_symlink()) names.push_back(entry.path().filename().string());
      if (names.size() > max_files) fail("the folder holds more than the limit of {} files", max_files);
    }
    std::ranges::sort(names, {}, [](const std::string& name) {
      return std::pair(std::ranges::all_of(name, is_digit) ? name.size() : SIZE_MAX, std::string_view(name));
    });
    return names;
  }

  void check_inside(const std::string& key) const override {
    const std::filesystem::path real = weakly_canonical(root_ / key);
    if (std::ranges::mismatch(root_, real).in1 != root_.end()) fail("{} is a link out of the store", excerpt(key));
  }

 private:
  // A link that leads nowhere, as git-annex leaves for data that was not fetched, is no absent chunk. Nor is a chunk
  // of a store that has been moved since it was opened.
  bool is_absent(std::filesystem::path path) const {
    std::error_code error;
    const auto lacks = [&] {
      return !exists(symlink_status(path, error)) && error == std::errc::no_such_file_or_directory;
    };
    if (!lacks()) return false;
    while (path != root_) {
      path = path.parent_path();
      if (is_directory(path, error)) return true;
      if (!lacks()) return false;
    }
    fail("the store is no longer there");
  }

  std::filesystem::path root_;
};

}  // namespace

std::unique_ptr<Store> folder_store(const std::filesystem::path& folder) {
  return std::make_unique<FolderStore>(folder);
}

std::string key_within(const std::string& group, std::string_view path) {
  const std::vector<std::string_view> names = split_at(path, "/");
  if (std::filesystem::path(path).has_root_path() || path.find("://") != path.npos ||
      std::ranges::count(names, "..") > 0 || path.find_first_of(std::string_view("\\\0", 2)) != path.npos)
    fail("the path {} leads out of the store", excerpt(path));
  std::string key = group;
  for (const std::filesystem::path& name : std::filesystem::path(path)) {
    if (!name.empty() && name != ".") key += (key.empty() ? "" : "/") + name.string();
  }
  return key;
}

}  // namespace splinecast::io::zarr
