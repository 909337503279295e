#include "platform/native_file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

namespace splinecast {
namespace {

std::error_code errno_code() { return {errno, std::generic_category()}; }

// The result of a call that sets errno, which is made again if a signal interrupts it.
template <typename Call>
auto checked(const Call& call) {
  while (true) {
    if (const auto result = call(); result >= 0) return result;
    if (errno != EINTR) throw std::system_error(errno_code());
  }
}

FileStatus status_from(const struct stat& status) {
  using enum FileStatus::Kind;
  return {.kind = S_ISDIR(status.st_mode)   ? folder
                  : S_ISREG(status.st_mode) ? regular
                                            : other,
          .size = static_cast<uint64_t>(status.st_size),
          .modified = static_cast<uint64_t>(status.st_mtim.tv_sec) * 1'000'000'000 + status.st_mtim.tv_nsec,
          .device = status.st_dev,
          .number = status.st_ino,
          .nameless = status.st_nlink == 0};
}

}  // namespace

FileStatus status_of(const std::filesystem::path& path, std::error_code& error) {
  struct stat status{};
  error = stat(path.c_str(), &status) == 0 ? std::error_code() : errno_code();
  return status_from(status);
}

std::error_code write_refusal(const std::filesystem::path& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return errno_code();
  // Root may write to anything, but a file that nobody may write to is meant to be kept.
  if (S_ISREG(status.st_mode) && (status.st_mode & 0222) == 0)
    return std::make_error_code(std::errc::permission_denied);
  return access(path.c_str(), S_ISDIR(status.st_mode) ? W_OK | X_OK : W_OK) == 0 ? std::error_code() : errno_code();
}

void sync_folder(const std::filesystem::path& folder) {
  const int descriptor = checked([&] { return open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC); });
  const std::error_code error = syncfs(descriptor) == 0 ? std::error_code() : errno_code();
  close(descriptor);
  if (error) throw std::system_error(error);
}

std::FILE* open_as_stream(const std::filesystem::path& path) { return std::fopen(path.c_str(), "rbe"); }

NativeFile::NativeFile(const std::filesystem::path& path, Mode mode) {
  constexpr int flags[] = {O_RDONLY | O_NONBLOCK, O_WRONLY, O_WRONLY | O_CREAT | O_EXCL, O_RDWR | O_CREAT | O_EXCL,
                           O_WRONLY | O_CREAT};
  const mode_t permissions = mode == Mode::scratch ? 0600 : 0666;
  // Opening a pipe waits for its other end, and Ctrl+C must end that wait.
  handle_ = open(path.c_str(), flags[static_cast<int>(mode)] | O_CLOEXEC, permissions);
  if (handle_ < 0) throw std::system_error(errno_code());
  if (mode == Mode::scratch) unlink(path.c_str());
  if (mode == Mode::lock && flock(handle_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    ::close(handle_);
    throw std::system_error(std::make_error_code(std::errc::device_or_resource_busy));
  }
}

NativeFile::~NativeFile() {
  if (handle_ >= 0) ::close(handle_);
}

FileStatus NativeFile::status() const {
  struct stat status{};
  checked([&] { return fstat(handle_, &status); });
  return status_from(status);
}

size_t NativeFile::read_at(uint64_t offset, char* bytes, size_t count) const {
  return checked([&] { return pread(handle_, bytes, count, static_cast<off_t>(offset)); });
}

void NativeFile::write(std::string_view bytes) {
  while (!bytes.empty()) bytes.remove_prefix(checked([&] { return ::write(handle_, bytes.data(), bytes.size()); }));
}

void NativeFile::write_at(uint64_t offset, std::string_view bytes) {
  for (size_t done = 0; done < bytes.size();)
    done +=
        checked([&] { return pwrite(handle_, &bytes[done], bytes.size() - done, static_cast<off_t>(offset + done)); });
}

void NativeFile::close(bool sync) {
  if (sync) checked([&] { return fsync(handle_); });
  if (::close(std::exchange(handle_, -1)) != 0) throw std::system_error(errno_code());
}

}  // namespace splinecast
