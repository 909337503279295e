// Takes a probe to rest at each of its anchors in the slot `stops`. It needs core/mixture.h. Each turn of the one loop
// evaluates the field once, so probes that run side by side need not be at the same anchor.
#include "core/locate.h"
#include "core/tether.h"
// This needs the tether's lengths.
#include "core/fire.h"

// A probe whose time step has shrunk to this is held by a wall, by missing data or by rounding.
#define STALLED 1e-6f

// The gradient along the world's axes, and the value.
FUNCTION scalar4 field_at_place(RESOURCES, int kind, real3 place, address number) {
  Location at = locate(params.placement, place.x, place.y, place.z);
  if (!at.inside) return params.by_x * scalar(no_field().x);
  Stencil s = stencil_at(kind, xyz(params.size), at.cell, to_scalar3(at.fraction));
  scalar4 field = mixed_jet(PASS, kind, s, number).field;
  return params.by_x * field.x + params.by_y * field.y + params.by_z * field.z + scalar4(0.0f, 0.0f, 0.0f, field.w);
}

FUNCTION Probe relax_probe(RESOURCES, int kind, Probe probe, address number) {
  scalar4 zero = scalar4(0.0f, 0.0f, 0.0f, 0.0f);
  for (int turn = 0; turn < params.evaluations && probe.stop < params.stops; ++turn) {
    address here = number * params.stops + probe.stop;
    scalar4 field = field_at_place(PASS, kind, stops[here].place + probe.offset, number);
    scalar4 field_force = scalar4(field.x, field.y, field.z, 0.0f) * probe.pull;
    Pull pull =
        pull_of(params.tether, scalar4(scalar(probe.offset.x), scalar(probe.offset.y), scalar(probe.offset.z), 0.0f));
    scalar4 force = field_force + pull.force;
    bool valid = !is_nan(float(force.x + force.y + force.z + field.w)) && longest(force) < 1e37f;
    scalar moved = longest(probe.stride);

    if (!valid && moved > 0.0f) {
      probe.offset = probe.offset - to_real3(xyz(probe.stride));
      probe.stride = zero;
      probe.fire = stopped(probe.fire);
    } else if (!valid || longest(force) <= 1.0f || probe.taken >= params.most_steps || probe.fire.dt < STALLED) {
      stops[here].place = probe.offset;
      stops[here].field = field;
      stops[here].converged = valid && longest(force) <= 1.0f ? 1 : 0;
      stops[here].taken = probe.taken;
      probe.stride = zero;
      probe.fire = fire_at_rest(probe.fire.curvature);
      probe.taken = 0;
      probe.stop += 1;
    } else {
      // With nothing to go by, the first step is a tenth of a voxel.
      scalar curvature = probe.fire.curvature > 0.0f ? probe.fire.curvature : 10.0f * longest(force);
      if (moved > 0.0f)
        curvature = max(longest(field_force - probe.field_force) / moved, probe.fire.memory * curvature);
      probe.fire.curvature = max(curvature, 1e-3f * longest(force));
      probe.fire = accelerated(probe.fire, force, give_way(pull, probe.fire.curvature, force));
      probe.field_force = field_force;
      probe.stride = probe.fire.velocity * probe.fire.dt;
      probe.offset = probe.offset + to_real3(xyz(probe.stride));
      probe.taken += 1;
    }
  }
  return probe;
}
