#include "platform/scratch_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "base/error.h"
#include "base/text.h"
#include "platform/file.h"
#include "platform/system.h"

namespace splinecast::io {
namespace {

[[noreturn]] void refuse_scratch(const std::filesystem::path& folder, const std::string& cause) {
  fail("cannot unpack it into {}: {}; XDG_CACHE_HOME names another place", printable(folder.string()), cause);
}

}  // namespace

ScratchFile::ScratchFile(uint64_t expected_bytes) : folder_(cache_directory()) {
  std::error_code error;
  create_directories(folder_, error);
  most_bytes_ = error ? 0 : space(folder_, error).available / 10 * 9;
  if (error) refuse_scratch(folder_, error.message());
  require_room(expected_bytes);
  std::string name = folder_ / "unpacked-XXXXXX";
  descriptor_ = mkostemp(name.data(), O_CLOEXEC);
  if (descriptor_ < 0) refuse_scratch(folder_, std::generic_category().message(errno));
  unlink(name.c_str());
}

ScratchFile::~ScratchFile() { close(descriptor_); }

void ScratchFile::require_room(uint64_t bytes) const {
  if (bytes <= most_bytes_) return;
  refuse_scratch(folder_, fmt::format("the disk is too full, with {} MB to spare where {} MB are needed",
                                      most_bytes_ / 1'000'000, bytes / 1'000'000 + 1));
}

void ScratchFile::append(const char* bytes, size_t count) {
  require_room(size_ + count);
  for (size_t done = 0; done < count;) {
    const ssize_t put = pwrite(descriptor_, bytes + done, count - done, static_cast<off_t>(size_ + done));
    if (put < 0 && errno != EINTR)
      refuse_scratch(folder_, errno == ENOSPC ? "the disk is full" : std::generic_category().message(errno));
    if (put > 0) done += put;
  }
  size_ += count;
}

void ScratchFile::read_at(uint64_t offset, char* bytes, size_t count) const {
  read_exactly(descriptor_, offset, bytes, count);
}

}  // namespace splinecast::io
