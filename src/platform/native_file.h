// Files as the system gives them. Failures are std::system_error, whose `cause_of` reads alike on every system.
#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>

namespace splinecast {

inline std::string cause_of(const std::error_code& error) { return error.default_error_condition().message(); }

struct FileStatus {
  enum class Kind { regular, folder, other };  // others are pipes and devices
  Kind kind = Kind::other;
  uint64_t size = 0;
  uint64_t modified = 0;            // in nanoseconds
  uint64_t device = 0, number = 0;  // together they tell it from every other file
  bool nameless = false;            // it was deleted, and is reached through a descriptor
};

// Follows links.
FileStatus status_of(const std::filesystem::path& path, std::error_code& error);
// Why this process may not write to an existing file or folder. Empty if it may.
std::error_code write_refusal(const std::filesystem::path& path);
// Returns once all that the folder holds is on the disk.
void sync_folder(const std::filesystem::path& folder);
// For reading from the start, pipes too. Null on a failure, with errno set.
std::FILE* open_as_stream(const std::filesystem::path& path);

class NativeFile {
 public:
  enum class Mode {
    read,
    write,    // into what exists
    create,   // what does not
    scratch,  // the same for reading too. The file is gone once it is closed, however the program ends
    lock      // opens or creates, and fails while another process has it open in this way
  };

  NativeFile(const std::filesystem::path& path, Mode mode);
  NativeFile(const NativeFile&) = delete;
  NativeFile& operator=(const NativeFile&) = delete;
  ~NativeFile();

  FileStatus status() const;
  // May read less, and gives 0 only at the end. Threads may read at once.
  size_t read_at(uint64_t offset, char* bytes, size_t count) const;
  // After what `write` has written so far.
  void write(std::string_view bytes);
  void write_at(uint64_t offset, std::string_view bytes);
  // Tells of a write that failed late. With `sync`, it first waits for the disk.
  void close(bool sync);

 private:
  intptr_t handle_ = -1;
};

}  // namespace splinecast
