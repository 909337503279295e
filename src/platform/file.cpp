#include "platform/file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "base/error.h"

namespace splinecast::io {
namespace {

// `ask` is stat or fstat.
template <typename Ask, typename Subject>
FileVersion version_of(Ask ask, Subject subject) {
  struct stat status {};
  if (ask(subject, &status) != 0) fail("cannot open: {}", std::generic_category().message(errno));
  return {static_cast<uint64_t>(status.st_size),
          static_cast<uint64_t>(status.st_mtim.tv_sec) * 1'000'000'000 + status.st_mtim.tv_nsec};
}

}  // namespace

void FileVersion::require(const FileVersion& found) const {
  if (found.size < size) fail("the file became shorter while it was read");
  if (found.size != size || found.modified != modified) fail("the file has changed since it was opened");
}

File::File(const std::filesystem::path& path) {
  std::error_code error;
  const auto status = std::filesystem::status(path, error);
  if (!error && !is_regular_file(status)) fail("not a regular file");
  if (!error) size_ = file_size(path, error);
  if (error) fail("cannot open: {}", error.message());
  descriptor_ = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor_ < 0) fail("cannot open: {}", std::generic_category().message(errno));
  modified_ = version_of(fstat, descriptor_).modified;
}

File::~File() {
  if (descriptor_ >= 0) close(descriptor_);
}

size_t File::read_at(uint64_t offset, char* bytes, size_t count) const {
  count = offset < size_ ? std::min<uint64_t>(count, size_ - offset) : 0;
  stand_in_ ? stand_in_(offset, bytes, count) : read_exactly(descriptor_, offset, bytes, count);
  return count;
}

void File::require_unchanged() const {
  if (!stand_in_) version().require(version_of(fstat, descriptor_));
}

WatchedFile::WatchedFile(const std::filesystem::path& path)
    : path_(absolute(path)), version_(version_of(stat, path_.c_str())) {}

void WatchedFile::require_unchanged() const { version_.require(version_of(stat, path_.c_str())); }

void read_exactly(int descriptor, uint64_t offset, char* bytes, size_t count) {
  for (size_t done = 0; done < count;) {
    const ssize_t got = pread(descriptor, bytes + done, count - done, static_cast<off_t>(offset + done));
    if (got == 0) fail("the file became shorter while it was read");
    if (got < 0 && errno != EINTR) fail("cannot read: {}", std::generic_category().message(errno));
    if (got > 0) done += got;
  }
}

}  // namespace splinecast::io
