// One item for each particle.
#include "core/potential.h"
// This needs the potential.
#include "core/integrator.h"

void run(RESOURCES, ivec3 id) {
  int i = params.first + id.x;
  if (i >= params.end) return;
  // NVIDIA's GLSL compiler does not pass a buffer's struct straight to a function.
  ParticleState p = particles[i];
  particles[i] = advance_particle(PASS, FILTER, params.motion, p, i, params.steps);
}
