#include "ui/model/recovery.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <random>

#include "platform/system.h"

namespace splinecast::ui {
namespace {

// A descriptor, or -1 where another process holds the folder. The system drops the lock however a process ends.
int lock_folder(const std::filesystem::path& folder) {
  const int descriptor = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0 || flock(descriptor, LOCK_EX | LOCK_NB) == 0) return descriptor;
  close(descriptor);
  return -1;
}

void remove_quietly(const std::filesystem::path& folder) {
  std::error_code ignored;
  std::filesystem::remove_all(folder, ignored);
}

}  // namespace

Recovery::Recovery() : folder_(state_directory() / "recovery" / fmt::format("{:08x}", std::random_device()())) {
  std::error_code error;
  auto newest = std::filesystem::file_time_type::min();
  for (const auto& entry : std::filesystem::directory_iterator(folder_.parent_path(), error)) {
    const std::filesystem::path scene = entry.path() / "scene.json";
    const auto written = std::filesystem::last_write_time(scene, error);
    const int lock = error ? -1 : lock_folder(entry.path());
    if (lock < 0) continue;
    close(lock);
    if (written > newest) {
      newest = written;
      left_behind_ = scene;
    }
  }
}

Recovery::~Recovery() {
  if (lock_ >= 0) close(lock_);
}

void Recovery::discard_left_behind() {
  if (left_behind_) remove_quietly(left_behind_->parent_path());
  left_behind_.reset();
}

void Recovery::keep(const Document& document) {
  if (lock_ < 0) {
    std::filesystem::create_directories(folder_);
    lock_ = lock_folder(folder_);
  }
  document.save_copy(folder_ / "scene.json");
}

void Recovery::discard_own() { remove_quietly(folder_); }

}  // namespace splinecast::ui
