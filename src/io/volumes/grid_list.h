// The VolumeSource of text formats whose grids each have a header, so that all are decoded to count them.
#pragma once

#include <glm/ext/vector_int3_sized.hpp>
#include <memory>

#include "data/volume_source.h"
#include "io/streams/text_reader.h"

namespace splinecast::io {

struct ListedGrid {
  glm::dmat4 world_from_voxel{1};
  Block voxels;
};

// The next samples of `text`, first axis fastest, as doubles.
Block read_text_grid(TextReader& text, glm::i64vec3 dims);
// The grids are the frames, and `info` describes number `chosen`. One that lies elsewhere is refused when it is read.
std::unique_ptr<VolumeSource> open_grid_list(GridInfo info, std::vector<ListedGrid> grids, int chosen);

}  // namespace splinecast::io
