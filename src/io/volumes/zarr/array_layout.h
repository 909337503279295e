// How an array is cut up and encoded, from the metadata of Zarr 2 or 3.
#pragma once

#include "io/streams/binary.h"
#include "io/volumes/zarr/codecs.h"
#include "io/volumes/zarr/metadata.h"

namespace splinecast::io::zarr {

// One number for each axis of an array, in the order of its shape.
using Index = std::vector<int64_t>;

// A shard is a file of several chunks, with a table of where each lies.
struct Sharding {
  Index chunks;   // in a shard
  Index strides;  // in the table, in entries
  size_t entries = 0;
  std::endian order = std::endian::little;
  std::vector<Codec> checksums;
  bool table_is_first = false;
};

struct ArrayLayout {
  Index shape;
  Index chunk;
  Index strides;  // in a decoded chunk, in elements
  size_t chunk_bytes = 0;
  Encoding encoding;
  std::array<char, 8> fill{};  // the element that absent chunks hold, in this machine's byte order
  std::vector<Codec> codecs;
  std::optional<Sharding> sharding;
  std::string key_prefix;  // before a file's first index
  char separator = '.';    // between its indices
};

ArrayLayout array_layout(const Node& node);

}  // namespace splinecast::io::zarr
