// One item for each particle. Sphere k * count + i is particle i's position k marks ago.
#include "core/potential.h"
// This needs the potential.
#include "core/integrator.h"

// A particle's cell runs to n - 1, and the box that is drawn only to n - 0.5.
FUNCTION float into_box(float index, int padded_size, float walls) {
  float count = float(padded_size - 2 * PADDING);
  return walls == 0.0f && index >= count - 0.5f ? index - count : index;
}

void run(RESOURCES, ivec3 id) {
  int i = params.first + id.x;
  if (i >= params.end) return;
  for (int k = params.trail * params.leave_mark; k > 0; --k) {
    vec4 younger = spheres[(k - 1) * params.count + i];
    spheres[k * params.count + i] = join(xyz(younger), younger.w < 0.0f ? -1.0f : float(k) / float(params.trail + 1));
  }

  Motion motion = params.motion;
  ParticleState p = particles[i];
  p = advance_particle(PASS, FILTER, motion, p, i, params.steps);
  particles[i] = p;
  vec3 index = to_vec3(xyz(p.cell)) + to_vec3(p.t);
  spheres[i] = vec4(into_box(index.x, motion.size.x, motion.walls.x), into_box(index.y, motion.size.y, motion.walls.y),
                    into_box(index.z, motion.size.z, motion.walls.z), p.cell.w == PARTICLE_OUTSIDE ? -1.0f : 0.0f);
}
