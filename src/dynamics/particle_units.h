#pragma once

#include "dynamics/particle.h"
#include "spline/host_kernels.h"

namespace splinecast {

// Of the potential that a particle feels, before its charge. See `mixed` for the shares.
Coding coding_of(const GridGeometry& geometry, const Particle& particle, double* shares = nullptr);
// Those of one particle after another. Fails as wrong usage on a particle with a fault.
std::vector<double> checked_shares(const GridGeometry& geometry, std::span<const Particle> particles);

// Converts between a user's units and the integrator's voxels and steps. This is done in double, so that SI units,
// whose products leave the range of a float, work as well as any.
class ParticleUnits {
 public:
  // Fails as wrong usage where `dynamics` makes no sense.
  ParticleUnits(const GridGeometry& geometry, const Dynamics& dynamics);

  const host_kernels::Motion& motion() const { return motion_; }
  // For one voxel a step along each axis.
  const glm::dmat3& world_velocity() const { return world_velocity_; }

  host_kernels::ParticleState state_of(const Particle& particle) const;
  TracedParticle traced(const Particle& start, const host_kernels::ParticleState& state) const;

 private:
  GridGeometry geometry_;
  double dt_;
  glm::dmat3 world_velocity_;
  double pull_per_charge_over_mass_;
  host_kernels::Placement placement_;
  host_kernels::Motion motion_;
};

}  // namespace splinecast
