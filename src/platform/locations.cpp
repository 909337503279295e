#include "platform/locations.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace splinecast {

bool is_url(std::string_view input) {
  const std::string start = lowercase(input.substr(0, 8));
  return start.starts_with("http://") || start == "https://";
}

bool is_zarr_store(const std::filesystem::path& path) {
  std::error_code ignored;
  return is_directory(path, ignored) && std::ranges::any_of(std::array{"zarr.json", ".zgroup", ".zarray"},
                                                            [&](auto name) { return exists(path / name, ignored); });
}

}  // namespace splinecast
