// Which frames `--frame`, `--channel` and `--time` pick.
#pragma once

#include <glm/vec2.hpp>

#include "data/grid_info.h"
#include "data/read_options.h"

namespace splinecast {

// A frame's channel and time.
glm::ivec2 place_of(const GridInfo& grid, int frame);

// Every axis that is not time counts as channels. These are their names, or their numbers where the file has none.
std::vector<std::string> channel_names(const GridInfo& grid);

// In order, and never empty: all frames for default options. Fails where the grid has no such frame.
std::vector<int> chosen_frames(const GridInfo& grid, const ReadOptions& options);

}  // namespace splinecast
