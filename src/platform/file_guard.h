// The one check that keeps a job's outputs off its inputs, and off each other.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>

namespace splinecast {

// The files that one job reads and writes. They may be added in any order: whichever call reveals a clash fails.
// Files are told apart by identity, so links and other spellings count. Pipes and devices are passed over.
// A Zarr store counts with all that lies in it.
class FileGuard {
 public:
  void add_input(const std::filesystem::path& path);
  // Also fails where `path` cannot be written.
  void add_output(const std::filesystem::path& path);
  // Lets an output replace this input, as when a scene is saved over itself. Call it before the two are added.
  void allow_replacing(const std::filesystem::path& path);
  // Fails where `path` is an input.
  void check_output(const std::filesystem::path& path) const;

 private:
  // Device and inode. A file that does not exist yet has those of its folder, and its name.
  using Identity = std::tuple<uint64_t, uint64_t, std::string>;
  static std::optional<Identity> identity_of(const std::filesystem::path& path);

  std::map<Identity, std::filesystem::path> inputs_;
  std::map<Identity, std::filesystem::path> outputs_;
  std::set<Identity> replaceable_;
  std::set<std::filesystem::path> input_stores_;
  std::set<std::filesystem::path> output_stores_;
};

// A command is one job, so it has one guard for the whole process. The window and the library run many jobs: they
// set none, and make a FileGuard for each. Threads may share the functions below.
void set_process_guard(std::optional<FileGuard> guard);
// Readers call this for each file that they take data from.
void declare_input(const std::filesystem::path& path);
// For an output whose name is only known as the command runs. Call it once, before the work.
void declare_output(const std::filesystem::path& path);

// Fails where `path` is read-only, is a folder, has no folder that can be written, or is an input of the process's
// guard. Every AtomicFile calls this, so an output that was never declared replaces no input either.
void check_writable(const std::filesystem::path& path);
// Where writing to `path` puts the bytes. A symbolic link is followed even if its target does not exist yet.
std::filesystem::path link_target(std::filesystem::path path);

}  // namespace splinecast
