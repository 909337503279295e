#include "ui/model/recent_files.h"

#include <fstream>

#include "platform/atomic_file.h"
#include "platform/locations.h"
#include "platform/system.h"

namespace splinecast::ui {
namespace {

// Absolute paths and URLs, one a line.
std::filesystem::path recent_list_path() { return state_directory() / "recent-files-1.txt"; }
constexpr size_t most_recent_files = 10;

}  // namespace

std::vector<std::string> recent_files() {
  std::vector<std::string> paths;
  std::ifstream list(recent_list_path());
  for (std::string line; paths.size() < most_recent_files && std::getline(list, line);) {
    if (std::filesystem::path(line).is_absolute() || is_url(line)) paths.push_back(line);
  }
  return paths;
}

void remember_file(const std::string& input) {
  if (input.empty() || input.starts_with("example:") || input.find('\n') != std::string::npos) return;
  try {
    const std::string newest = is_url(input) ? input : std::filesystem::absolute(input).lexically_normal().string();
    std::string list = newest + "\n";
    for (const std::string& path : recent_files()) {
      if (path != newest) list += path + "\n";
    }
    std::filesystem::create_directories(state_directory());
    write_file(recent_list_path(), list);
  } catch (const std::exception&) {
    return;
  }
}

}  // namespace splinecast::ui
