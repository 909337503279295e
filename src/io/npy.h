// The header of NumPy's .npy files.
#pragma once

#include <span>
#include <vector>

#include "io/streams/binary.h"
#include "io/streams/stream.h"

namespace splinecast::io {

struct NpyHeader {
  Encoding encoding;
  bool complex = false;  // each element is two values
  bool fortran_order = false;
  std::vector<int64_t> shape;
};

bool has_npy_signature(std::string_view head);
// Leaves the stream at the first element. Refuses objects, records and text.
NpyHeader read_npy_header(Stream& stream);
// For elements in this machine's byte order. It is always 128 bytes long, so it can be written again in place.
std::string npy_header(ScalarType type, std::span<const int64_t> shape, bool fortran_order = false);

}  // namespace splinecast::io
