#include "platform/file.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "base/error.h"

namespace splinecast::io {

File::File(const std::filesystem::path& path) {
  std::error_code error;
  const auto status = std::filesystem::status(path, error);
  if (!error && !is_regular_file(status)) fail("not a regular file");
  if (!error) size_ = file_size(path, error);
  if (error) fail("cannot open: {}", error.message());
  descriptor_ = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor_ < 0) fail("cannot open: {}", std::generic_category().message(errno));
}

File::~File() {
  if (descriptor_ >= 0) close(descriptor_);
}

size_t File::read_at(uint64_t offset, char* bytes, size_t count) const {
  count = offset < size_ ? std::min<uint64_t>(count, size_ - offset) : 0;
  if (stand_in_) {
    stand_in_(offset, bytes, count);
    return count;
  }
  for (size_t done = 0; done < count;) {
    const ssize_t got = pread(descriptor_, bytes + done, count - done, static_cast<off_t>(offset + done));
    if (got == 0) fail("the file became shorter while it was read");
    if (got < 0 && errno != EINTR) fail("cannot read: {}", std::generic_category().message(errno));
    if (got > 0) done += got;
  }
  return count;
}

}  // namespace splinecast::io
