#pragma once

#include <memory>
#include <vector>

#include "base/progress.h"
#include "dynamics/particle.h"
#include "spline/block_sampler.h"
#include "spline/cpu_sampler.h"
#include "spline/device_sampler.h"

namespace splinecast {

class Field;

// Moves particles through a field, which must outlive it. On a device they stay there between steps.
class Tracer {
 public:
  // These fail as wrong usage on a particle with a fault. `threads` is a limit; 0 for one per core.
  Tracer(const CpuSampler& field, std::vector<Particle> particles, const Dynamics& dynamics, int threads = 0);
  Tracer(const BlockSampler& field, std::vector<Particle> particles, const Dynamics& dynamics, int threads = 0);
  Tracer(DeviceSampler& field, std::vector<Particle> particles, const Dynamics& dynamics);
  static Tracer on(const Field& field, std::vector<Particle> particles, const Dynamics& dynamics, int threads = 0);
  Tracer(Tracer&&) noexcept;
  ~Tracer();

  // The result does not depend on how a run is cut into calls.
  void advance(long long steps, const Progress& progress = {});
  // In the order given.
  std::vector<TracedParticle> particles();
  // Spent in `advance`: by the device's timer, or on the CPU by the wall clock.
  double kernel_ms() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// What became of a run's particles.
struct TraceSummary {
  size_t left = 0;
  size_t lost = 0;
  size_t outside = 0;
  double energy_drift = 0;  // the largest change of any particle's energy
  // That over the largest energy at the start, in size; 0 where all were 0.
  double relative_energy_drift = 0;
  double longest_stride = 0;  // voxels in one step

  // A particle that skips half a cell does not feel what the grid resolves.
  bool step_too_long() const { return longest_stride > 0.5; }
};

TraceSummary summarise(std::span<const TracedParticle> start, std::span<const TracedParticle> end);

}  // namespace splinecast
