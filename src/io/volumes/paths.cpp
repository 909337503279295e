#include "io/volumes/paths.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "io/input_limits.h"

namespace splinecast::io {

std::filesystem::path find_companion(const std::filesystem::path& folder, std::string name) {
  std::filesystem::path as_written = folder / name;
  std::ranges::replace(name, '\\', '/');
  std::error_code ignored;
  for (const auto& path : {as_written, folder / name, folder / (name + ".gz"), folder / (name + ".bz2")}) {
    if (exists(path, ignored)) return path;
  }
  for (const auto& entry : std::filesystem::directory_iterator(folder / ".", ignored)) {
    const std::string found = lowercase(entry.path().filename().string());
    if (found == lowercase(name) || found == lowercase(name) + ".gz") return entry.path();
  }
  return as_written;
}

std::vector<std::filesystem::path> list_files(const std::filesystem::path& folder, int depth) {
  std::vector<std::pair<std::string, std::filesystem::path>> sorted;
  size_t seen = 0;
  std::filesystem::recursive_directory_iterator entry(folder.empty() ? "." : folder,
                                                      std::filesystem::directory_options::skip_permission_denied);
  for (; entry != end(entry); ++entry) {
    const bool hidden = entry->path().filename().string().starts_with('.');
    if (hidden || entry.depth() >= depth) entry.disable_recursion_pending();
    if (++seen > max_files) fail("the folder holds more than the limit of {} files", max_files);
    std::error_code ignored;
    if (!hidden && entry->is_regular_file(ignored))
      sorted.emplace_back(natural_key(entry->path().string()), entry->path());
  }
  std::ranges::sort(sorted);
  std::vector<std::filesystem::path> paths;
  paths.reserve(sorted.size());
  for (auto& [key, path] : sorted) paths.push_back(std::move(path));
  return paths;
}

std::string plain_name(const std::filesystem::path& path) {
  std::string name = lowercase(path.filename().string());
  if (name.ends_with(".gz") || name.ends_with(".bz2")) name.erase(name.rfind('.'));
  return name;
}

bool has_extension(const std::filesystem::path& path, std::string_view extensions) {
  const std::string name = plain_name(path);
  return std::ranges::any_of(split_words(extensions), [&](std::string_view known) { return name.ends_with(known); });
}

}  // namespace splinecast::io
