// What the names of a folder's pictures say: which files belong together, and which numbers count slices, channels,
// times and tiles.
#pragma once

#include "io/volumes/pictures/stack.h"

namespace splinecast::io {

// Files whose names differ only in their numbers.
struct NameSet {
  std::string pattern;  // in lower case, with # for each number
  std::vector<std::filesystem::path> paths;
};

// The largest first. Where no two names are alike, all make one set with no pattern.
std::vector<NameSet> group_by_pattern(const std::vector<std::filesystem::path>& paths);

struct FileOrder {
  // Fastest first. The one that is Z counts the files that nothing else tells apart, whatever they hold.
  std::vector<StackAxis> axes;
  std::vector<std::filesystem::path> paths;  // in that order
  std::vector<std::string> warnings;
};

// Leaves out the sets that are much smaller than the first. Refuses names that make no full grid.
FileOrder order_by_names(std::vector<NameSet> sets);

}  // namespace splinecast::io
