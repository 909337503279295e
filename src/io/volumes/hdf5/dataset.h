// Boxes out of one HDF5 data set.
#pragma once

#include "base/progress.h"
#include "data/block.h"
#include "io/streams/binary.h"
#include "io/volumes/hdf5/container.h"
#include "io/volumes/hdf5/filters.h"
#include "io/volumes/stored_box.h"

namespace splinecast::io::hdf5 {

// One number for each axis of a data set, the slowest first.
using Index = std::vector<hsize_t>;

// Threads may share one. It must not outlive the container.
class Dataset {
 public:
  // Refuses anything but an array of numbers that lies within the file.
  Dataset(const Container& container, const std::string& path);

  // `space` names the axes that are the block's x, y and z, in falling order, with -1 for one that is lacking. `place`
  // gives the index on each other axis.
  Block read(glm::ivec3 space, const Index& place, const Region& region, const Progress& progress) const;
  // For `GridInfo::chunk`: a chunk, or else a row, within `dims`.
  glm::ivec3 piece(glm::ivec3 space, glm::ivec3 dims) const;

  const Id id;
  Index shape;
  Index chunk;  // empty where the values lie in one piece
  Encoding encoding;

 private:
  void describe_chunks(const Id& properties);
  // These fetch a box that begins at `start`, and lies within one chunk.
  void read_piece(const Index& start, const Index& counts, StoredBox box, glm::ivec3 space, char* out) const;
  bool decode_chunk(const Index& corner, const StoredBox& box, char* out) const;
  void read_by_library(const Index& start, const Index& counts, size_t bytes, char* out) const;

  const File& file_;
  Id memory_type_;
  bool is_direct_ = false;  // whether the stored bytes can be decoded here
  haddr_t offset_ = HADDR_UNDEF;
  size_t chunk_bytes_ = 0;
  std::vector<zarr::Codec> filters_;
};

// The numbers on the axes of `space`, with 1 for one that is lacking. Refuses one past the limit of an axis.
glm::ivec3 in_space(const Index& counts, glm::ivec3 space);

}  // namespace splinecast::io::hdf5
