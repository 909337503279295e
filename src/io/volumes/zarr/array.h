#pragma once

#include <mutex>

#include "data/block.h"
#include "io/volumes/zarr/array_layout.h"

namespace splinecast::io::zarr {

// Reads boxes out of one array's chunks. Threads may share it.
class Array {
 public:
  // `space` names the array's axes that are x, y and z, with -1 for one that it lacks.
  Array(const Store& store, ArrayLayout its_layout, glm::ivec3 space);

  glm::ivec3 in_space(const Index& counts) const;
  // `place` gives the index on each axis that is not in space.
  Block read(const Index& place, const Region& region, const Progress& progress) const;

  const ArrayLayout layout;

 private:
  struct ShardTable {
    std::mutex mutex;
    std::optional<std::vector<uint64_t>> entries;  // an offset and a size for each chunk; none for an absent shard
  };

  std::string key_of(const Index& file) const;
  std::optional<Part> find_in_shard(const std::string& key, int64_t entry, const Progress& check) const;
  void read_chunk(Index place, glm::ivec3 chunk, const Region& region, Block& block, const Progress& check) const;

  const Store& store_;
  glm::ivec3 space_;
  mutable std::mutex tables_mutex_;
  mutable std::map<std::string, std::shared_ptr<ShardTable>> tables_;
};

}  // namespace splinecast::io::zarr
