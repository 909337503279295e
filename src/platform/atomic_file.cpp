#include "platform/atomic_file.h"

#include <random>

#include "platform/file_guard.h"

namespace splinecast {

std::filesystem::path draft_beside(const std::filesystem::path& path) {
  return path.parent_path() / fmt::format(".draft-{:08x}", std::random_device()());
}

AtomicFile::AtomicFile(const std::filesystem::path& path) : path_(path) {
  check_writable(path);
  std::error_code absent;
  if (const FileStatus old = status_of(path, absent);
      !absent && (old.kind != FileStatus::Kind::regular || old.nameless)) {
    // A pipe, a device or a nameless file behind /dev/stdout cannot be replaced, only written to.
    writing_to(path_, [&] { file_.emplace(path, NativeFile::Mode::write); });
    return;
  }
  path_ = link_target(path);
  draft_ = draft_beside(path_) += path.extension();
  writing_to(path_, [&] { file_.emplace(draft_, NativeFile::Mode::create); });
  if (!absent) permissions(draft_, status(path, absent).permissions() & std::filesystem::perms::all, absent);
}

AtomicFile::~AtomicFile() {
  file_.reset();
  if (std::error_code ignored; !draft_.empty()) remove(draft_, ignored);
}

void AtomicFile::write(std::string_view bytes) {
  writing_to(path_, [&] { file_->write(bytes); });
}

void AtomicFile::write_at(size_t offset, std::string_view bytes) {
  writing_to(path_, [&] { file_->write_at(offset, bytes); });
}

void AtomicFile::commit() {
  if (draft_.empty()) return;
  writing_to(path_, [&] {
    file_->close(true);
    rename(draft_, path_);
  });
  draft_.clear();
}

void write_file(const std::filesystem::path& path, std::string_view bytes) {
  AtomicFile file(path);
  file.write(bytes);
  file.commit();
}

}  // namespace splinecast
