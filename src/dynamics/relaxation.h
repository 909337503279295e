// Taking probes to the nearest minimum of their energy.
#pragma once

#include "dynamics/particle.h"
#include "spline/field.h"

namespace splinecast {

// A probe's energy is its potential + sum(stiffness * d^2) / 2 + bond_stiffness * (|d| - bond_length)^2 / 2, where d is
// its offset from its anchor.
struct Relaxation {
  glm::dvec3 stiffness{0};
  double bond_stiffness = 0;
  double bond_length = 0;
  double tolerance = 1e-4;  // for each component of the whole force
  long long steps = 1000;   // the most at one anchor
};

struct RelaxedProbe {
  glm::dvec3 position;  // not wrapped
  glm::dvec3 force;     // the field's part alone
  double energy;        // NaN, as is the force, for a probe that began where the field has no value
  int steps;
  bool converged;
};

struct RelaxedProbes {
  LargeVector<RelaxedProbe> probes;  // one for each anchor
  double kernel_ms = 0;              // by the device's timer, or on the CPU by the wall clock
};

// Each particle has the same number of `anchors`, one particle after another, and starts each from its last offset.
// With none, it is anchored where it starts. Velocities and masses do not count. `threads` is a limit; 0 for one per
// core. Fails as wrong usage on numbers that make no sense.
RelaxedProbes relax(const Field& field, std::span<const Particle> particles, std::span<const glm::dvec3> anchors,
                    const Relaxation& relaxation, int threads = 0, const Progress& progress = {});

}  // namespace splinecast
