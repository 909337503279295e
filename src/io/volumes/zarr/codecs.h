// The codecs that turn bytes into bytes.
#pragma once

#include <span>
#include <string_view>

#include "platform/large_vector.h"

namespace splinecast::io::zarr {

// Returns the decoded bytes, which are at most `most`. They lie within `encoded` or `room`.
using Codec = std::string_view (*)(std::string_view encoded, size_t most, LargeVector<char>& room);

// By its name in Zarr 2 or 3. Fails for one that is not read.
Codec find_codec(std::string_view name);

// The most that `count` bytes can grow to when they are encoded.
inline size_t most_encoded(size_t count) { return count + count / 8 + 4096; }

// Undoes `codecs`, which are in the order of writing. Fails unless that gives `count` bytes. They replace `room`,
// unless they lie within `encoded`.
std::string_view decode(std::span<const Codec> codecs, std::string_view encoded, size_t count, LargeVector<char>& room);

}  // namespace splinecast::io::zarr
