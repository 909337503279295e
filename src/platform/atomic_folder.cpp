#include "platform/atomic_folder.h"

#include "platform/atomic_file.h"
#include "platform/file_guard.h"

namespace splinecast {
namespace {

// Hidden files go first: they describe the rest, and would let what an interruption leaves pass for a whole.
void delete_folder(const std::filesystem::path& folder) {
  std::error_code error;
  for (std::filesystem::recursive_directory_iterator entry(folder, error); !error && entry != end(entry);
       entry.increment(error)) {
    if (entry.depth() > 0) entry.disable_recursion_pending();
    if (entry->path().filename().string().starts_with('.')) {
      std::error_code ignored;
      remove(entry->path(), ignored);
    }
  }
  remove_all(folder, error);
}

}  // namespace

AtomicFolder::AtomicFolder(const std::filesystem::path& path) : path_(link_target(path)), draft_(draft_beside(path_)) {
  check_writable(path);
  writing_to(path_, [&] { create_directory(draft_); });
}

AtomicFolder::~AtomicFolder() { delete_folder(draft_); }

void AtomicFolder::write(const std::string& name, std::string_view bytes) const {
  writing_to(path_ / name, [&] {
    const std::filesystem::path path = draft_ / name;
    create_directories(path.parent_path());
    NativeFile file(path, NativeFile::Mode::create);
    file.write(bytes);
    file.close(false);
  });
}

void AtomicFolder::commit() {
  const std::filesystem::path old = draft_.string() + "-old";
  writing_to(path_, [&] {
    sync_folder(draft_);
    if (exists(path_)) rename(path_, old);
    std::error_code error, ignored;
    rename(draft_, path_, error);
    if (!error) return;
    rename(old, path_, ignored);
    throw std::system_error(error);
  });
  draft_ = old;
}

}  // namespace splinecast
