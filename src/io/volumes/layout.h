// The order in which a file stores the values of its frames.
#pragma once

#include <glm/ext/vector_int3_sized.hpp>

#include "data/grid_info.h"

namespace splinecast::io {

struct Layout {
  // The levels at which frames may alternate. 1 is by row.
  static constexpr size_t within_voxel = 0, by_plane = 2, by_grid = 3;

  glm::i64vec3 dims{1};
  std::array<int64_t, 4> frames{1, 1, 1, 1};  // at each level
  bool last_axis_fastest = false;
  std::vector<FrameAxis> axes;

  // Of all frames. Refuses sizes that are not positive or that pass a limit.
  uint64_t value_count() const;
  // Adds `count` frames at a level, and lists the axis if that is more than 1. Add the fastest axis first. `names` and
  // `colours` are dropped unless there are `count` of them.
  void add_axis(size_t level, FrameAxis::Kind kind, int64_t count, std::vector<std::string> names = {}, double step = 0,
                std::vector<glm::dvec3> colours = {});
  // A voxel's 2 values are the parts of a complex number, and its 3 or 4 are colours.
  void add_complex_or_colour(int count, GridInfo& info);
};

// For 3 or 4 channels; empty for other counts.
std::vector<std::string> colour_names(int64_t count);

}  // namespace splinecast::io
