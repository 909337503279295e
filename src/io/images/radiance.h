#pragma once

#include <filesystem>

#include "base/image.h"

namespace splinecast {

// A Radiance picture, as `.hdr` files are. One that is wider than `most_width` is averaged down to that.
FloatImage read_radiance(const std::filesystem::path& path, int most_width);

}  // namespace splinecast
