#pragma once

#include "render/frame_params.h"
#include "scene/scene.h"

namespace splinecast {

// Transfer functions as kernels/core/transfer.h reads them, one after another.
struct TransferTables {
  std::vector<glm::vec4> knots;
  std::vector<glm::ivec4> sums;
  bool resolved = true;  // false where a table is too coarse for its function, so that kernels must use the knots

  // `step` is in world units.
  language::Medium add(const Transfer& transfer, double step);
  // For a function that is only looked up, and not integrated.
  language::Medium add_knots(const Transfer& transfer);
};

// Whether codes in `range` can change the picture of a layer, whose knots are among `knots`.
bool is_shown(const std::vector<glm::vec4>& knots, const language::LayerParams& layer, glm::vec2 range);

}  // namespace splinecast
