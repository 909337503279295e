#pragma once

#include <filesystem>
#include <optional>

#include "gpu/backend.h"

namespace splinecast::gpu {

// One compiled program's place on disk. Any change to the source, the device or its driver gives another place.
class CachedProgram {
 public:
  CachedProgram(const std::filesystem::path& cache, const DeviceInfo& device, std::string_view source);

  // Empty where there is no entry, or a damaged one.
  std::optional<std::string> load() const;
  // The entry appears whole, so that programs running at once may share the cache. A failure to write is ignored.
  void store(std::string_view binary) const;

 private:
  std::string first_line(std::string_view binary) const;

  std::filesystem::path path_;
};

}  // namespace splinecast::gpu
