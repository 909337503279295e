// What a volume's values are, and which of them stand for no data.
#pragma once

#include "data/read_options.h"

namespace splinecast {

// Applies --quantity and --missing.
void override_meaning(GridInfo& grid, const ReadOptions& options);

}  // namespace splinecast
