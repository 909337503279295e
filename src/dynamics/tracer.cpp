#include "dynamics/tracer.h"

#include <climits>

#include "base/error.h"
#include "base/timing.h"
#include "dynamics/particle_units.h"
#include "platform/parallel.h"
#include "spline/device_blocks.h"
#include "spline/field.h"

namespace splinecast {
namespace {

// A sweep takes every particle some steps on. It is sized to last about this long: well short of a desktop's watchdog,
// and long enough to hide the wait at its end.
constexpr double sweep_ms = 50;
constexpr double first_sweep_particle_steps = 1 << 18;

}  // namespace

struct Tracer::State {
  ParticleUnits units;
  std::vector<Particle> start;
  std::vector<double> shares;
  std::vector<host_kernels::ParticleState> states;

  const CpuSampler* cpu = nullptr;
  std::unique_ptr<BlockSpline> blocks;
  int threads = 0;
  DeviceSampler* on_device = nullptr;
  const gpu::Kernel* kernel = nullptr;
  gpu::Buffer buffer, device_shares;

  double sweep_steps;
  double kernel_ms = 0;

  State(const GridGeometry& geometry, std::vector<Particle> particles, const Dynamics& dynamics)
      : units(geometry, dynamics),
        start(std::move(particles)),
        shares(checked_shares(geometry, start)),
        sweep_steps(first_sweep_particle_steps / static_cast<double>(start.size() + 1)) {
    states.reserve(start.size());
    for (const Particle& particle : start) states.push_back(units.state_of(particle));
  }

  // Each returns the time taken. With no steps, they find the field's value at each particle.
  double sweep_on_cpu(int steps) {
    const Stopwatch clock;
    const auto move_range = [&](size_t begin, size_t end) {
      const auto move_through = [&]<typename Source>(const Source& source) {
        host_kernels::run_specialised(cpu ? cpu->filter() : blocks->filter(), [&](int kind) {
          host_kernels::Integrator<Source> integrator{source};
          const host_kernels::Motion motion = units.motion();
          for (size_t i = begin; i < end; ++i)
            states[i] = integrator.advance_particle(0, kind, motion, states[i], i, steps);
        });
      };
      BlockSpline::Cursor cursor(blocks.get());
      if (cpu == nullptr || !cpu->needs_jets())
        return move_through(cpu ? host_kernels::Coefficients(cpu->grid()) : host_kernels::Coefficients(cursor));
      std::visit([&](const auto& grid) { move_through(host_kernels::jets_of(grid, shares.data())); }, cpu->any_grid());
    };
    constexpr size_t steps_per_task = 1 << 14;
    parallel_for(states.size(), steps_per_task / (steps + 1), move_range, threads);
    return clock.ms();
  }

  double sweep_on_device(int steps) {
    gpu::Backend& backend = on_device->backend();
    std::vector<const gpu::Resource*> resources{&on_device->storage(backend), &buffer};
    if (device_shares) resources.insert(resources.begin() + 1, &device_shares);
    run_items(backend, on_device->doubles(), *kernel,
              host_kernels::TraceParams{.motion = units.motion(), .steps = steps}, 0, static_cast<int>(states.size()),
              resources, steps + 1);
    return backend.finish().kernel_ms;
  }
};

Tracer::Tracer(const CpuSampler& field, std::vector<Particle> particles, const Dynamics& dynamics, int threads)
    : state_(std::make_unique<State>(field.geometry(), std::move(particles), dynamics)) {
  state_->cpu = &field;
  state_->threads = threads;
  state_->sweep_on_cpu(0);
}

Tracer::Tracer(const BlockSampler& field, std::vector<Particle> particles, const Dynamics& dynamics, int threads) {
  auto blocks = std::make_unique<BlockSpline>(field);
  state_ = std::make_unique<State>(blocks->geometry(), std::move(particles), dynamics);
  state_->blocks = std::move(blocks);
  state_->threads = threads;
  state_->sweep_on_cpu(0);
}

Tracer::Tracer(DeviceSampler& field, std::vector<Particle> particles, const Dynamics& dynamics)
    : state_(std::make_unique<State>(field.geometry(), std::move(particles), dynamics)) {
  State& state = *state_;
  state.on_device = &field;
  if (state.states.empty()) return;
  if (state.states.size() > INT_MAX) fail("{} particles are too many for a device", state.states.size());
  const size_t bytes = state.states.size() * device_bytes<host_kernels::ParticleState>(field.doubles());
  if (bytes > field.spare_bytes()) {
    throw Error(fmt::format("{} particles need {:.2f} MiB on the device, and the grid leaves {:.2f}",
                            state.states.size(), mebibytes_of(bytes), mebibytes_of(field.spare_bytes())),
                Error::Kind::out_of_memory);
  }
  gpu::KernelSpec spec = field.needs_jets()
                             ? field.jets_spec("passes/trace.h", "params/particles.h", "TraceParams", true)
                             : field.kernel_spec("passes/trace.h", "params/particles.h", "TraceParams");
  if (field.needs_jets()) state.device_shares = field.upload_shares(state.shares);
  spec.slots.push_back({"particles", gpu::Slot::Kind::write_buffer, "ParticleState"});
  state.kernel = &field.backend().build(spec);
  state.buffer = field.device().make_buffer(bytes);
  write_blocks<host_kernels::ParticleState>(field.backend(), state.buffer, state.states, field.doubles());
  state.sweep_on_device(0);
}

Tracer Tracer::on(const Field& field, std::vector<Particle> particles, const Dynamics& dynamics, int threads) {
  if (field.cpu() != nullptr) return {*field.cpu(), std::move(particles), dynamics, threads};
  if (field.is_streamed()) return {*field.by_blocks(), std::move(particles), dynamics, threads};
  return {*field.on_device(), std::move(particles), dynamics};
}

Tracer::Tracer(Tracer&&) noexcept = default;
Tracer::~Tracer() = default;

void Tracer::advance(long long steps, const Progress& progress) {
  State& state = *state_;
  if (state.states.empty()) return;
  // Each sweep evaluates the field once more than it steps, and loads every particle's taps afresh.
  const double most = state.on_device == nullptr ? INT_MAX / 2 : most_evaluations(state.on_device->geometry());
  const double fewest = state.on_device == nullptr ? 16 : std::min(most, 4.0);
  for (long long done = 0; done < steps;) {
    const auto planned = static_cast<int>(std::clamp(state.sweep_steps, fewest, most));
    const auto now = static_cast<int>(std::min<long long>(planned, steps - done));
    const Stopwatch clock;
    state.kernel_ms += state.on_device == nullptr ? state.sweep_on_cpu(now) : state.sweep_on_device(now);
    if (now == planned) state.sweep_steps = now * std::min(8.0, sweep_ms / clock.ms());
    done += now;
    progress(static_cast<double>(done) / static_cast<double>(steps));
  }
}

std::vector<TracedParticle> Tracer::particles() {
  State& state = *state_;
  if (state.buffer) {
    read_blocks<host_kernels::ParticleState>(state.on_device->backend(), state.buffer, state.states,
                                             state.on_device->doubles());
  }
  std::vector<TracedParticle> traced(state.states.size());
  const auto convert_range = [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) traced[i] = state.units.traced(state.start[i], state.states[i]);
  };
  parallel_for(traced.size(), 1 << 14, convert_range, state.threads);
  return traced;
}

double Tracer::kernel_ms() const { return state_->kernel_ms; }

TraceSummary summarise(std::span<const TracedParticle> start, std::span<const TracedParticle> end) {
  TraceSummary summary;
  double largest_energy = 0;
  for (size_t i = 0; i < end.size(); ++i) {
    summary.left += end[i].fate == Fate::left;
    summary.lost += end[i].fate == Fate::lost;
    summary.outside += end[i].fate == Fate::outside;
    summary.longest_stride = std::max(summary.longest_stride, end[i].longest_stride);
    // fmax passes over NaN.
    summary.energy_drift = std::fmax(summary.energy_drift, std::abs(end[i].energy - start[i].energy));
    largest_energy = std::fmax(largest_energy, std::abs(start[i].energy));
  }
  if (largest_energy > 0) summary.relative_energy_drift = summary.energy_drift / largest_energy;
  return summary;
}

}  // namespace splinecast
