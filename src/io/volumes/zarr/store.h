// Where a Zarr store keeps its bytes: in a folder, or on a web server.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/error.h"
#include "base/progress.h"

namespace splinecast::io::zarr {

// The bytes of a file that are wanted.
struct Part {
  enum class Kind { whole, range, tail };

  Kind kind = Kind::whole;
  uint64_t count = 0;  // of a whole file, the most that it may have
  uint64_t offset = 0;
};

// Some servers answer so for a file that is not there.
struct Forbidden : Error {
  using Error::Error;
};

// Threads may share one. Keys are paths within it, from `key_within`.
class Store {
 public:
  Store() = default;
  Store(const Store&) = delete;
  Store& operator=(const Store&) = delete;
  virtual ~Store() = default;

  // Empty only where the file is known not to exist. `check` is called during waits, so that it can cancel.
  virtual std::optional<std::string> get(const std::string& key, Part part, const Progress& check) const = 0;
  virtual bool is_remote() const { return false; }
  // Sorted. A web server cannot tell.
  virtual std::vector<std::string> folders_in(const std::string& /*key*/) const { return {}; }
  // Fails where a link leads from this folder out of the store.
  virtual void check_inside(const std::string& /*key*/) const {}
};

std::unique_ptr<Store> folder_store(const std::filesystem::path& folder);
std::unique_ptr<Store> http_store(const std::string& url);

// Joins a path from metadata to its group's key. Fails where it could lead elsewhere.
std::string key_within(const std::string& group, std::string_view path);

}  // namespace splinecast::io::zarr
