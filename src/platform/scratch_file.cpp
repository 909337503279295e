#include "platform/scratch_file.h"

#include "base/error.h"
#include "base/text.h"
#include "platform/atomic_file.h"
#include "platform/file.h"
#include "platform/system.h"

namespace splinecast::io {
namespace {

[[noreturn]] void refuse_scratch(const std::filesystem::path& folder, const std::string& cause) {
  fail("cannot keep a temporary file in {}: {}; XDG_CACHE_HOME names another place", printable(folder.string()), cause);
}

}  // namespace

ScratchFile::ScratchFile(uint64_t expected_bytes) : folder_(cache_directory()) {
  std::error_code error;
  create_directories(folder_, error);
  most_bytes_ = error ? 0 : space(folder_, error).available / 10 * 9;
  if (error) refuse_scratch(folder_, error.message());
  require_room(expected_bytes);
  try {
    file_.emplace(draft_beside(folder_ / ""), NativeFile::Mode::scratch);
  } catch (const std::system_error& failure) {
    refuse_scratch(folder_, cause_of(failure.code()));
  }
}

void ScratchFile::require_room(uint64_t bytes) const {
  if (bytes <= most_bytes_) return;
  refuse_scratch(folder_, fmt::format("the disk is too full, with {} MB to spare where {} MB are needed",
                                      most_bytes_ / 1'000'000, bytes / 1'000'000 + 1));
}

void ScratchFile::append(const char* bytes, size_t count) {
  require_room(size_ + count);
  try {
    file_->write({bytes, count});
  } catch (const std::system_error& error) {
    refuse_scratch(folder_,
                   error.code() == std::errc::no_space_on_device ? "the disk is full" : cause_of(error.code()));
  }
  size_ += count;
}

void ScratchFile::read_at(uint64_t offset, char* bytes, size_t count) const {
  read_exactly(*file_, offset, bytes, count);
}

}  // namespace splinecast::io
