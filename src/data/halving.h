// From one level of a pyramid to the next.
#pragma once

#include "data/block.h"
#include "data/grid_info.h"

namespace splinecast {

// The grid itself, the levels that its file holds, and then halvings until no axis has more than 16 samples. An axis
// whose samples lie much further apart than the others' waits for them.
std::vector<Level> all_levels(const GridInfo& grid);

// A period of `dims` samples must stay a period, even where a level's samples do not quite fill it.
Level with_whole_periods(Level level, glm::ivec3 dims, glm::bvec3 periodic);

// `factors` are 1 or 2. The last sample of an odd axis covers one. Whole numbers round to the even one, and of labels
// that are equally common, one that is not 0 wins.
Block halved(const Block& fine, glm::ivec3 factors, Reduction reduction, std::span<const Interval> missing);

}  // namespace splinecast
