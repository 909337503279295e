// OME-Zarr 0.4, on Zarr 2, which the most programs read.
#pragma once

#include "io/volumes/zarr/array.h"
#include "io/writers/output_format.h"
#include "platform/atomic_folder.h"

namespace splinecast::io {

// Fails unless `path` is free, or is a store that was written here and has gained nothing since.
void check_replaceable(const std::filesystem::path& path);

// Writes the finest level from a frame, and each other from the one before, as that lies on the disk. The metadata
// comes last, so no reader takes an unfinished store for a sparse one.
class ZarrWriter {
 public:
  // Adds to the output's warnings.
  explicit ZarrWriter(Output& output);

  // Channels run fastest in `number`, and times slowest.
  void write_frame(int number, const Volume& frame, const Progress& progress);
  void commit();

 private:
  zarr::Index index_of(int time, int channel, glm::ivec3 space) const;
  zarr::Json array_metadata(size_t level) const;
  void write_chunk(size_t level, int number, glm::ivec3 corner, const Block& block) const;
  void write_finest(int number, const Volume& frame, const Progress& progress) const;
  void write_coarse(size_t level, int number, const Progress& progress) const;

  const Output& output_;
  int times_;
  int channels_;
  std::vector<Level> levels_;
  std::vector<Interval> ranges_;  // of each channel's values
  AtomicFolder folder_;
};

}  // namespace splinecast::io
