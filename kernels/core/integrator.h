// Velocity Verlet, with the drag integrated exactly within each half kick. It needs `held_taps` and `potential_at`, as
// core/potential.h has them.
#include "core/extremes.h"
#include "core/taps.h"
#include "params/particles.h"

// In voxels a step. Beyond this a float no longer tells which cell a particle reaches.
#define RUNAWAY_STRIDE 1e6f

// The walls, as fractions counted from the particle's cell. A periodic axis has them out of reach.
FUNCTION vec3 low_wall(Motion motion, ivec3 cell) {
  vec3 open = splat3(1.0f) - xyz(motion.walls);
  return splat3(-0.5f) - to_vec3(cell) - open * 1e30f;
}

FUNCTION vec3 high_wall(Motion motion, ivec3 cell) {
  vec3 open = splat3(1.0f) - xyz(motion.walls);
  return to_vec3(xyz(motion.size) - cell) - splat3(float(2 * PADDING) + 0.5f) + open * 1e30f;
}

FUNCTION float share_beyond(float beyond, float stride) { return beyond > 0.0f ? beyond / max(stride, beyond) : 0.0f; }

// The share of the step from `from` to `to` that lies beyond the first wall in its way.
FUNCTION float overshoot(Motion motion, ivec3 cell, vec3 from, vec3 to) {
  vec3 beyond = max(low_wall(motion, cell) - to, to - high_wall(motion, cell));
  if (largest(beyond) <= 0.0f) return 0.0f;
  vec3 stride = absolute(to - from);
  return largest(
      vec3(share_beyond(beyond.x, stride.x), share_beyond(beyond.y, stride.y), share_beyond(beyond.z, stride.z)));
}

// Brings the fraction back between 0 and 1, and the cell back into the box on periodic axes.
FUNCTION ParticleState enter_cell(Motion motion, ParticleState p, vec3 t) {
  vec3 jump = floor(t);
  ivec3 dims = xyz(motion.size) - 2 * PADDING;
  ivec3 cell = xyz(p.cell) + to_ivec3(jump);
  p.t = p.t - to_real3(jump);
  if (min(cell.x, min(cell.y, cell.z)) < 0 || cell.x >= dims.x || cell.y >= dims.y || cell.z >= dims.z) {
    vec3 period = to_vec3(dims);
    vec3 middle_of_cell = to_vec3(cell) + splat3(0.5f);
    vec3 laps = floor(vec3(middle_of_cell.x / period.x, middle_of_cell.y / period.y, middle_of_cell.z / period.z));
    vec3 off = laps * period * (splat3(1.0f) - xyz(motion.walls));
    p.wrapped_off = p.wrapped_off + to_real3(off);
    cell = min(max(cell - to_ivec3(off), ivec3(-1, -1, -1)), dims - 1);
  }
  p.cell = ivec4(cell.x, cell.y, cell.z, p.cell.w);
  return p;
}

// The field is evaluated in one place, so the result does not depend on how a run is cut into calls.
FUNCTION ParticleState advance_particle(RESOURCES, int kind, Motion motion, ParticleState p, address particle,
                                        int steps) {
  if (p.cell.w != PARTICLE_MOVING) return p;
  real drag = motion.walls.w;
  vec3 t = to_vec3(p.t);
  float closing_kick = 1.0f;

  // These are kept while the particle stays in its cell.
  bool entered = true;
  vec3 low = splat3(0.0f);
  vec3 high = splat3(1.0f);
  Taps taps;

  for (int taken = 0; taken <= steps; ++taken) {
    if (entered) {
      low = max(low_wall(motion, xyz(p.cell)), splat3(0.0f));
      high = min(high_wall(motion, xyz(p.cell)), splat3(1.0f));
      taps = held_taps(PASS, xyz(motion.size), xyz(p.cell));
    }
    vec4 field = potential_at(PASS, kind, xyz(motion.size), taps, xyz(p.cell), t, particle);
    p.value = field.w;
    vec3 push = xyz(motion.metric_x * field.x + motion.metric_y * field.y + motion.metric_z * field.z) * p.pull;
    float squared = dot(push, push);
    if (is_nan(squared + field.w) || squared > RUNAWAY_STRIDE * RUNAWAY_STRIDE) p.cell.w = PARTICLE_LOST;
    if (p.cell.w == PARTICLE_LOST) break;

    // Close the last step, then open the next.
    real3 kick = to_real3(push);
    if (p.cell.w == PARTICLE_LEFT) {
      real share = closing_kick;
      p.velocity = p.velocity + (kick - p.velocity * drag) * share;
      break;
    }
    if (taken > 0) p.velocity = p.velocity + (kick - p.velocity * drag);
    if (taken == steps) break;
    p.velocity = p.velocity + (kick - p.velocity * drag);
    p.t = p.t + p.velocity;

    vec3 from = t;
    t = to_vec3(p.t);
    entered = largest(max(low - t, t - high)) > 0.0f;
    if (entered) {
      float stride = largest(absolute(t - from));
      p.longest_stride = max(p.longest_stride, stride);
      float back = stride > RUNAWAY_STRIDE ? 1.0f : overshoot(motion, xyz(p.cell), from, t);
      if (back > 0.0f) {
        real undone = back;
        p.t = p.t - p.velocity * undone;
        p.cell.w = stride > RUNAWAY_STRIDE ? PARTICLE_LOST : PARTICLE_LEFT;
        // The opening kick gave half a step's worth, of the 1 - back that the step has lasted.
        closing_kick = 1.0f - 2.0f * back;
        t = to_vec3(p.t);
      }
      p = enter_cell(motion, p, t);
      t = to_vec3(p.t);
    }
  }
  return p;
}
