#pragma once

#include "io/stream.h"

namespace splinecast::io {

class SeekIndex;

inline bool is_gzip(std::string_view head) { return head.starts_with("\x1f\x8b\x08"); }
// What the rest of `source` holds: gzip data of one member or several, or zlib data. `index` may be null.
Stream from_gzip(Stream source, SeekIndex* index);

}  // namespace splinecast::io
