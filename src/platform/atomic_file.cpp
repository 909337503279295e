#include "platform/atomic_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <random>

#include "base/error.h"
#include "platform/file_guard.h"

namespace splinecast {

AtomicFile::AtomicFile(const std::filesystem::path& path) : path_(path) {
  check_writable(path);
  struct stat old {};
  const bool exists = stat(path.c_str(), &old) == 0;
  if (exists && (!S_ISREG(old.st_mode) || old.st_nlink == 0)) {
    // A pipe, a device or a nameless file behind /dev/stdout cannot be replaced, only written to.
    descriptor_ = open(path.c_str(), O_WRONLY | O_CLOEXEC);
  } else {
    path_ = link_target(path);
    draft_ = path_.parent_path() / fmt::format(".draft-{:08x}{}", std::random_device()(), path.extension().string());
    descriptor_ = open(draft_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (exists && descriptor_ >= 0) fchmod(descriptor_, old.st_mode & 0777);
  }
  if (descriptor_ < 0) fail_from_errno();
}

AtomicFile::~AtomicFile() {
  close(descriptor_);
  if (!draft_.empty()) unlink(draft_.c_str());
}

void AtomicFile::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) fail_from_errno();
    if (written > 0) bytes.remove_prefix(written);
  }
}

void AtomicFile::write_at(size_t offset, std::string_view bytes) {
  if (lseek(descriptor_, static_cast<off_t>(offset), SEEK_SET) < 0) fail_from_errno();
  write(bytes);
  if (lseek(descriptor_, 0, SEEK_END) < 0) fail_from_errno();
}

void AtomicFile::commit() {
  if (draft_.empty()) return;
  if (fsync(descriptor_) != 0 || std::rename(draft_.c_str(), path_.c_str()) != 0) fail_from_errno();
  draft_.clear();
}

void AtomicFile::fail_from_errno() const { fail("{}: cannot write: {}", path_.string(), std::strerror(errno)); }

void write_file(const std::filesystem::path& path, std::string_view bytes) {
  AtomicFile file(path);
  file.write(bytes);
  file.commit();
}

}  // namespace splinecast
