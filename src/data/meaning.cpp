#include "data/meaning.h"

namespace splinecast {

void override_meaning(GridInfo& grid, const ReadOptions& options) {
  if (!options.quantity) return;
  grid.quantity = *options.quantity;
  grid.quantity_reason = "--quantity says so";
}

}  // namespace splinecast
