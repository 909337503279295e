#include "platform/file.h"

#include "base/error.h"

namespace splinecast::io {
namespace {

FileStatus status_of_input(const std::filesystem::path& path) {
  std::error_code error;
  const FileStatus status = status_of(path, error);
  if (error) fail("cannot open: {}", cause_of(error));
  return status;
}

FileVersion version_of(const FileStatus& status) { return {status.size, status.modified}; }

}  // namespace

void FileVersion::require(const FileVersion& found) const {
  if (found.size < size) fail("the file became shorter while it was read");
  if (found.size != size || found.modified != modified) fail("the file has changed since it was opened");
}

File::File(const std::filesystem::path& path) {
  if (status_of_input(path).kind != FileStatus::Kind::regular) fail("not a regular file");
  try {
    const FileStatus status = file_.emplace(path, NativeFile::Mode::read).status();
    size_ = status.size;
    modified_ = status.modified;
  } catch (const std::system_error& error) {
    fail("cannot open: {}", cause_of(error.code()));
  }
}

size_t File::read_at(uint64_t offset, char* bytes, size_t count) const {
  count = offset < size_ ? std::min<uint64_t>(count, size_ - offset) : 0;
  stand_in_ ? stand_in_(offset, bytes, count) : read_exactly(*file_, offset, bytes, count);
  return count;
}

void File::require_unchanged() const {
  if (!stand_in_) version().require(version_of(file_->status()));
}

WatchedFile::WatchedFile(const std::filesystem::path& path)
    : path_(absolute(path)), version_(version_of(status_of_input(path_))) {}

void WatchedFile::require_unchanged() const { version_.require(version_of(status_of_input(path_))); }

void read_exactly(const NativeFile& file, uint64_t offset, char* bytes, size_t count) {
  try {
    for (size_t done = 0, got = 0; done < count; done += got) {
      got = file.read_at(offset + done, bytes + done, count - done);
      if (got == 0) fail("the file became shorter while it was read");
    }
  } catch (const std::system_error& error) {
    fail("cannot read: {}", cause_of(error.code()));
  }
}

}  // namespace splinecast::io
