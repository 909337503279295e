// What can be told of a file of deflate data without inflating it from its start.
#pragma once

#include <optional>

#include "platform/file.h"

namespace splinecast::io {

// Neither is set where the file's last bytes prove nothing, as in a small file.
struct DeflateEnd {
  bool cut = false;
  std::optional<uint64_t> offset;  // in the file, just past the last block
};

// The data begins at `start`. `trailer_bytes` follow its last block: 8 in gzip, 4 in zlib.
DeflateEnd find_deflate_end(const File& file, uint64_t start, size_t trailer_bytes);
// Whether another gzip member may begin after the one at `start`. It reads the file, and inflates next to nothing.
bool has_later_gzip_member(const File& file, uint64_t start);

}  // namespace splinecast::io
