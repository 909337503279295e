// The bytes of an array in VTK's XML formats.
#pragma once

#include <bit>

#include "io/streams/stream.h"

namespace splinecast::io {

struct VtiPacking {
  std::endian order = std::endian::little;
  size_t header_width = 4;
  std::string compressor;  // VTK's class name; empty for none
};

// Ends at a `<`. Padding may occur anywhere, since the block table is encoded on its own.
Stream from_base64(Stream digits);
// `source` is at the array's header, which must announce `bytes` bytes.
Stream open_vti_array(Stream source, const VtiPacking& packing, uint64_t bytes);

}  // namespace splinecast::io
