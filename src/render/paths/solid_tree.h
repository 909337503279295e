#pragma once

#include "render/solid_list.h"

namespace splinecast {

// The words of kernels/core/solid_tree.h.
std::vector<glm::vec4> solid_tree(std::vector<ListedSolid> solids, const glm::dmat4& path_from_voxel);

}  // namespace splinecast
