#pragma once

#include <filesystem>

#include "base/image.h"
#include "base/progress.h"
#include "platform/atomic_file.h"

namespace splinecast {

// Whole or not at all. RGB where every pixel is opaque, else RGBA.
void write_png(const std::filesystem::path& path, const Image& image, const Progress& progress = {});
// The caller commits.
void write_png(AtomicFile& file, const Image& image, const Progress& progress = {});

}  // namespace splinecast
