// The test that once showed OpenCL at a tenth of OpenGL's speed, with a switch for each flaw in its kernel.
FUNCTION vec4 take(RESOURCES, vec3 point, int k) {
#if DOUBLE_LITERAL
  // GLSL reads this literal as a float, and OpenCL C as a double.
  point = vec3(float(1e-8 * k), 0.0f, 0.0f);
#elif ONE_TEXEL
  point = vec3(1e-8f * float(k), 0.0f, 0.0f);
#endif
#if SAMPLER_ARGUMENT
  return repeated_3d_by_argument(grid, point);
#else
  return repeated_3d(grid, point);
#endif
}

#include "lab/walk.h"
