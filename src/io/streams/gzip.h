#pragma once

#include "io/streams/stream.h"

namespace splinecast::io {

class SeekIndex;

constexpr std::string_view gzip_signature = "\x1f\x8b\x08";
inline bool is_gzip(std::string_view head) { return head.starts_with(gzip_signature); }
// What the rest of `source` holds: gzip data of one member or several, or zlib data. `index` may be null.
Stream from_gzip(Stream source, SeekIndex* index);
// The same for deflate data with no header and no trailer.
Stream from_deflate(Stream source, SeekIndex* index);

}  // namespace splinecast::io
