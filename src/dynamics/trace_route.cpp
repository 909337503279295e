#include "dynamics/trace_route.h"

#include "dynamics/tracer.h"

namespace splinecast {
namespace {

constexpr size_t most_trial_particles = 1 << 16;  // enough to keep a GPU busy
constexpr double trial_ms = 20;
// A GPU is opened only where the CPU is expected to need more than this.
constexpr double not_worth_comparing_ms = 1000;

// The time that the whole run would take, from the first steps of an even choice of its particles.
double projected_ms(const Field& field, std::span<const Particle> particles, const Dynamics& dynamics, long long steps,
                    int threads) {
  std::vector<Particle> some(std::min(particles.size(), most_trial_particles));
  for (size_t i = 0; i < some.size(); ++i) some[i] = particles[i * particles.size() / some.size()];
  const double share = static_cast<double>(some.size()) / static_cast<double>(particles.size());
  Tracer tracer = Tracer::on(field, std::move(some), dynamics, threads);
  long long done = 0;
  for (long long more = 4; done < steps && tracer.kernel_ms() < trial_ms; more *= 2) {
    tracer.advance(more);
    done += more;
  }
  return tracer.kernel_ms() / share * static_cast<double>(steps) / static_cast<double>(done);
}

}  // namespace

Field field_for_tracing(const GridView& grid, const FieldOptions& options, std::span<const Particle> particles,
                        const Dynamics& dynamics, long long steps, int threads) {
  Field field(grid, options, {particles.size(), static_cast<double>(steps), false, threads});
  if (field.cpu() || needs_device(options)) return field;
  const double gpu_ms = projected_ms(field, particles, dynamics, steps, threads);
  if (gpu_ms < not_worth_comparing_ms) return field;
  Field on_cpu(grid, options);
  if (projected_ms(on_cpu, particles, dynamics, steps, threads) < gpu_ms) return on_cpu;
  return field;
}

}  // namespace splinecast
