#pragma once

#include "prelude.h"

namespace splinecast::language {
#include "params/grid.h"
}  // namespace splinecast::language
