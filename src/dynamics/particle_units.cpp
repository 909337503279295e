#include "dynamics/particle_units.h"

#include <limits>

#include "base/error.h"
#include "platform/per_thread.h"

namespace splinecast {

const char* fault_of(const Particle& particle) {
  const auto finite = [](glm::dvec3 v) { return std::isfinite(v.x) && std::isfinite(v.y) && std::isfinite(v.z); };
  if (!finite(particle.position)) return "the position is not finite";
  if (!finite(particle.velocity)) return "the velocity is not finite";
  if (!std::isfinite(particle.charge)) return "the charge is not finite";
  if (!std::ranges::all_of(particle.weights, [](double weight) { return std::isfinite(weight); }))
    return "a weight is not finite";
  if (!(particle.mass > 0) || !std::isfinite(particle.mass)) return "the mass must be finite and above 0";
  return nullptr;
}

Coding coding_of(const GridGeometry& geometry, const Particle& particle, double* shares) {
  static const PerThread<std::pair<std::vector<double>, std::vector<double>>> room;
  auto& [ones, unwanted] = *room;
  ones.resize(geometry.components(), 1);
  unwanted.resize(geometry.components());
  return mixed(geometry.codings, particle.weights.empty() ? ones.data() : particle.weights.data(),
               shares != nullptr ? shares : unwanted.data());
}

std::vector<double> checked_shares(const GridGeometry& geometry, std::span<const Particle> particles) {
  std::vector<double> shares(particles.size() * geometry.components());
  for (size_t i = 0; i < particles.size(); ++i) {
    if (const char* fault = fault_of(particles[i])) fail_usage("particle {}: {}", i, fault);
    coding_of(geometry, particles[i], &shares[i * geometry.components()]);
  }
  return shares;
}

ParticleUnits::ParticleUnits(const GridGeometry& geometry, const Dynamics& dynamics)
    : geometry_(geometry),
      dt_(dynamics.dt),
      world_velocity_(geometry.world_from_voxel / dynamics.dt),
      placement_(host_kernels::placement_of(geometry, Coordinates::world)) {
  if (!std::isfinite(dt_) || dt_ == 0) fail_usage("the time step must be finite and not 0");
  if (!std::isfinite(dynamics.damping) || dynamics.damping < 0)
    fail_usage("the damping must be finite and not negative");
  if (dt_ < 0 && dynamics.damping > 0) fail_usage("a damped run cannot go back in time: the time step must be above 0");

  // Over half a step, drag takes the share `lost` of the velocity, and weakens a steady force's kick likewise.
  const double decay = dynamics.damping * dt_ / 2;
  const double lost = -std::expm1(-decay);
  glm::dmat3 metric = geometry.voxel_from_world * glm::transpose(geometry.voxel_from_world);
  const double scale = std::max({metric[0][0], metric[1][1], metric[2][2]});
  metric /= scale;
  pull_per_charge_over_mass_ = -scale * dt_ * dt_ / 2 * (decay > 0 ? lost / decay : 1);

  using host_kernels::as_vec4;
  motion_ = {as_vec4(metric[0]), as_vec4(metric[1]), as_vec4(metric[2]),
             as_vec4(geometry.walls(), static_cast<float>(lost)), glm::ivec4(geometry.padded_size(), 0)};
}

host_kernels::ParticleState ParticleUnits::state_of(const Particle& particle) const {
  const host_kernels::Location at = host_kernels::locate(placement_, particle.position);
  const glm::dvec3 stride = geometry_.voxel_from_world * particle.velocity * dt_;
  const double longest = std::max({std::abs(stride.x), std::abs(stride.y), std::abs(stride.z)});
  const bool runaway = !(longest <= RUNAWAY_STRIDE);
  return {.t = host_kernels::to_real3(at.t),
          .velocity = host_kernels::as_real3(stride),
          .wrapped_off = {0, 0, 0},
          .cell = {at.cell, !at.inside ? PARTICLE_OUTSIDE
                            : runaway  ? PARTICLE_LOST
                                       : PARTICLE_MOVING},
          .pull = static_cast<float>(pull_per_charge_over_mass_ * coding_of(geometry_, particle).scale *
                                     (particle.charge / particle.mass)),
          .value = std::numeric_limits<float>::quiet_NaN(),
          .longest_stride = at.inside && runaway ? RUNAWAY_STRIDE : 0};
}

TracedParticle ParticleUnits::traced(const Particle& start, const host_kernels::ParticleState& state) const {
  using host_kernels::as_dvec3;
  const auto fate = static_cast<Fate>(state.cell.w);
  if (fate == Fate::outside) return {start.position, start.velocity, state.value, 0, fate};

  // Counting from the start keeps the digits of a position that is far from the origin.
  const host_kernels::ParticleState first = state_of(start);
  const glm::dvec3 cells = glm::dvec3(state.cell - first.cell) + as_dvec3(state.wrapped_off);
  const glm::dvec3 stride = as_dvec3(state.velocity);
  const glm::dvec3 velocity = stride == as_dvec3(first.velocity) ? start.velocity : world_velocity_ * stride;
  return {.position = start.position + geometry_.world_from_voxel * (cells + as_dvec3(state.t - first.t)),
          .velocity = velocity,
          .energy = start.mass * glm::dot(velocity, velocity) / 2 +
                    start.charge * static_cast<double>(coding_of(geometry_, start).value(state.value)),
          .longest_stride = state.longest_stride,
          .fate = fate};
}

}  // namespace splinecast
