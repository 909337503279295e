#pragma once

#include "io/volumes/probe.h"

namespace splinecast::io {

RawGuess guess_raw_layout(const std::filesystem::path& path, const ReadOptions& options);

}  // namespace splinecast::io
