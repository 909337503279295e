#include "ui/model/recovery.h"

#include <fmt/core.h>

#include <random>

#include "platform/system.h"

namespace splinecast::ui {
namespace {

// Null where another process holds the folder. The system drops the lock however a process ends.
std::unique_ptr<NativeFile> lock_folder(const std::filesystem::path& folder) {
  try {
    return std::make_unique<NativeFile>(folder / "lock", NativeFile::Mode::lock);
  } catch (const std::system_error&) {
    return nullptr;
  }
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
    if (!error && written > newest && lock_folder(entry.path())) {
      newest = written;
      left_behind_ = scene;
    }
  }
}

void Recovery::discard_left_behind() {
  if (left_behind_) remove_quietly(left_behind_->parent_path());
  left_behind_.reset();
}

void Recovery::keep(const Document& document) {
  if (!lock_) {
    std::filesystem::create_directories(folder_);
    lock_ = lock_folder(folder_);
  }
  document.save_copy(folder_ / "scene.json");
}

void Recovery::discard_own() {
  lock_.reset();
  remove_quietly(folder_);
}

}  // namespace splinecast::ui
