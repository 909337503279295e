#include "render/paths/solid_tree.h"

#include <algorithm>
#include <span>

#include "base/error.h"
#include "render/view.h"

namespace splinecast {
namespace {

// Each takes up to four words, and a float counts to 2^24.
constexpr size_t most_traced_solids = size_t{1} << 22;

VoxelBox box_around(std::span<const ListedSolid> solids) {
  VoxelBox box{solids[0].start, solids[0].start};
  for (const ListedSolid& solid : solids) {
    const glm::vec3 end = solid.start + solid.axis;
    const float radius = std::max(solid.radius, 0.0F);
    box = box.joined({glm::min(solid.start, end) - radius, glm::max(solid.start, end) + radius});
  }
  return box;
}

// Halves them along their longest side.
void add_branch(std::span<ListedSolid> solids, std::vector<glm::vec4>& words) {
  if (solids.size() == 1) {
    words.insert(words.end(), {{solids[0].start, solids[0].radius}, {solids[0].axis, solids[0].colour}});
    return;
  }
  const VoxelBox box = box_around(solids);
  const int axis = largest_axis(box.high - box.low);
  const size_t half = solids.size() / 2, start = words.size();
  std::ranges::nth_element(solids, solids.begin() + static_cast<ptrdiff_t>(half), {},
                           [&](const ListedSolid& solid) { return solid.start[axis] + solid.axis[axis] / 2; });
  words.insert(words.end(), {{box.low, 0}, {box.high, 0}});
  add_branch(solids.first(half), words);
  add_branch(solids.subspan(half), words);
  words[start].w = -static_cast<float>(words.size() - start - 2);
}

}  // namespace

std::vector<glm::vec4> solid_tree(std::vector<ListedSolid> solids, const glm::dmat4& path_from_voxel) {
  if (solids.size() > most_traced_solids)
    fail("paths are traced through at most {} atoms and halves of bonds, and the scene has {}", most_traced_solids,
         solids.size());
  for (ListedSolid& solid : solids) {
    solid.start = path_from_voxel * glm::dvec4(solid.start, 1);
    solid.axis = path_from_voxel * glm::dvec4(solid.axis, 0);
  }
  // A cell's edges become rods, about as wide as their lines are in a view of the whole.
  const VoxelBox all = box_around(solids);
  for (ListedSolid& solid : solids) {
    if (solid.radius <= 0) solid.radius = static_cast<float>(0.0015 * glm::distance(all.low, all.high));
  }
  std::vector<glm::vec4> words;
  add_branch(solids, words);
  return words;
}

}  // namespace splinecast
