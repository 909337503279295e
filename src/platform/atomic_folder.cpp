#include "platform/atomic_folder.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <random>

#include "base/error.h"
#include "platform/file_guard.h"

namespace splinecast {
namespace {

// Hidden files go first: they describe the rest, and would let what an interruption leaves pass for a whole.
void delete_folder(const std::filesystem::path& folder) {
  std::error_code error;
  for (std::filesystem::recursive_directory_iterator entry(folder, error); !error && entry != end(entry);
       entry.increment(error)) {
    if (entry.depth() > 0) entry.disable_recursion_pending();
    if (entry->path().filename().string().starts_with('.')) unlink(entry->path().c_str());
  }
  remove_all(folder, error);
}

}  // namespace

AtomicFolder::AtomicFolder(const std::filesystem::path& path)
    : path_(link_target(path)), draft_(path_.parent_path() / fmt::format(".draft-{:08x}", std::random_device()())) {
  check_writable(path);
  if (mkdir(draft_.c_str(), 0777) != 0) fail_from_errno();
  descriptor_ = open(draft_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor_ < 0) fail_from_errno();
}

AtomicFolder::~AtomicFolder() {
  close(descriptor_);
  delete_folder(draft_);
}

void AtomicFolder::write(const std::string& name, std::string_view bytes) const {
  const auto create = [&] { return openat(descriptor_, name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666); };
  int file = create();
  if (file < 0 && errno == ENOENT) {
    for (size_t end = name.find('/'); end != name.npos; end = name.find('/', end + 1)) {
      if (mkdirat(descriptor_, name.substr(0, end).c_str(), 0777) != 0 && errno != EEXIST) fail_from_errno(name);
    }
    file = create();
  }
  if (file < 0) fail_from_errno(name);
  while (!bytes.empty()) {
    const ssize_t written = ::write(file, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) break;
    if (written > 0) bytes.remove_prefix(written);
  }
  if (close(file) != 0 || !bytes.empty()) fail_from_errno(name);
}

void AtomicFolder::commit() {
  if (syncfs(descriptor_) != 0) fail_from_errno();
  const std::filesystem::path old = draft_.string() + "-old";
  if (std::rename(path_.c_str(), old.c_str()) != 0 && errno != ENOENT) fail_from_errno();
  if (std::rename(draft_.c_str(), path_.c_str()) != 0) {
    const int cause = errno;
    std::rename(old.c_str(), path_.c_str());
    errno = cause;
    fail_from_errno();
  }
  draft_ = old;
}

void AtomicFolder::fail_from_errno(const std::string& name) const {
  const std::string cause = std::generic_category().message(errno);
  fail("{}: cannot write: {}", (name.empty() ? path_ : path_ / name).string(), cause);
}

}  // namespace splinecast
