#pragma once

#include "prelude.h"

namespace splinecast::language {
#include "params/frame.h"

// OpenCL guarantees 1,024 bytes of arguments, pointers included.
static_assert(sizeof(FrameParams) % 16 == 0 && sizeof(FrameParams) <= 1024 - 10 * 8);

inline Affine rows_of(const glm::dmat4& map) {
  const glm::mat4 rows(glm::transpose(map));
  return {rows[0], rows[1], rows[2]};
}

}  // namespace splinecast::language
