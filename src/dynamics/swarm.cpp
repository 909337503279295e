#include "dynamics/swarm.h"

#include <bit>
#include <climits>
#include <numbers>

#include "base/error.h"
#include "dynamics/particle_units.h"
#include "spline/device_blocks.h"
#include "spline/device_sampler.h"

namespace splinecast {
namespace {

constexpr int steps_between_marks = 8;
constexpr int energy_tallies = 2048;

// The i-th of a sequence that fills the unit ball evenly from its start on. The first is the centre.
glm::dvec3 point_in_ball(int i) {
  constexpr double root = 1.2207440846057595;  // of x^4 = x + 1, whose powers are far from all fractions
  const glm::dvec3 even = glm::fract(static_cast<double>(i) / glm::dvec3(root, root * root, root * root * root));
  const double height = 2 * even.y - 1;
  const double across = std::sqrt(1 - height * height);
  const double angle = 2 * std::numbers::pi * even.z;
  return std::cbrt(even.x) * glm::dvec3(across * std::cos(angle), across * std::sin(angle), height);
}

}  // namespace

struct Swarm::State {
  // Floats are ample for a picture, and both back ends have them.
  DeviceSampler field;
  double charge;
  host_kernels::SwarmParams params{};
  gpu::Buffer particles, spheres, tallies;
  int steps = 0;

  void move(gpu::Backend& backend, int count, bool leave_mark) {
    gpu::KernelSpec spec = field.kernel_spec("passes/swarm_move.h", "params/particles.h", "SwarmParams");
    spec.slots.push_back({"particles", gpu::Slot::Kind::write_buffer, "ParticleState"});
    spec.slots.push_back({"spheres", gpu::Slot::Kind::write_buffer, "vec4"});
    params.steps = count;
    params.leave_mark = leave_mark;
    run_items(backend, field.doubles(), backend.build(spec), params, 0, params.count,
              {&field.storage(backend), &particles, &spheres}, count + 1);
    steps += count;
  }
};

Swarm::Swarm(gpu::Device& device, gpu::Backend& backend, const Volume& volume, const FieldOptions& options,
             const Particles& particles, size_t bytes_in_use) {
  if (particles.count < 1 || particles.trail < 0 || particles.trail >= INT_MAX / particles.count) {
    fail_usage("{} particles cannot be shown with trails of {}", particles.count, particles.trail);
  }
  const GridView grid = view_of(volume, options.edges, linear_coding(volume.view(), volume.statistics, options.filter));
  if (!within_limits(backend.info(), grid.geometry.padded_size(), Fetch::buffer)) {
    fail("particles need the whole grid on the device, and it is too large");
  }
  const size_t particle_bytes = particles.count * device_bytes<host_kernels::ParticleState>(false);
  const size_t sphere_bytes = sizeof(glm::vec4) * particles.count * (particles.trail + 1);
  const size_t needed = grid_bytes(grid.geometry.padded_size(), Fetch::buffer) + particle_bytes + sphere_bytes;
  if (options.device.max_memory > 0 && bytes_in_use + needed > options.device.max_memory) {
    fail(
        "the particles, their trails and the whole grid need {:.2f} MiB beside the picture's {:.2f}, and max-memory is "
        "{:.2f}",
        mebibytes_of(needed), mebibytes_of(bytes_in_use), mebibytes_of(options.device.max_memory));
  }
  const ParticleUnits units(grid.geometry, {particles.dt, particles.damping});
  state_ = std::make_unique<State>(
      State{DeviceSampler(device, backend, grid, {.filter = options.filter, .use_doubles = false}), particles.charge});
  State& state = *state_;
  using host_kernels::as_vec4;
  const glm::dmat3& speeds = units.world_velocity();
  state.params = {.motion = units.motion(),
                  .speed_x = as_vec4(speeds[0]),
                  .speed_y = as_vec4(speeds[1]),
                  .speed_z = as_vec4(speeds[2]),
                  .count = particles.count,
                  .trail = particles.trail,
                  .tallies = energy_tallies};

  std::vector<host_kernels::ParticleState> released(particles.count);
  for (int i = 0; i < particles.count; ++i) {
    released[i] = units.state_of(
        {.position = particles.centre + particles.spread * point_in_ball(i), .charge = particles.charge});
  }
  state.particles = device.make_buffer(particle_bytes);
  state.spheres = device.make_buffer(sphere_bytes);
  state.tallies = device.make_buffer(energy_tallies * sizeof(glm::vec4));
  write_blocks<host_kernels::ParticleState>(backend, state.particles, released, false);
  backend.fill(state.spheres, std::bit_cast<uint32_t>(-1.0f));
  state.move(backend, 0, false);
}

Swarm::~Swarm() = default;

int Swarm::steps() const { return state_->steps; }
const gpu::Buffer& Swarm::spheres() const { return state_->spheres; }
int Swarm::sphere_count() const { return state_->params.count * (state_->params.trail + 1); }

void Swarm::advance_to(gpu::Backend& backend, int steps) {
  State& state = *state_;
  const int particle_steps_in_a_launch = backend.info().software ? 1 << 20 : 1 << 25;
  const int longest = std::clamp(particle_steps_in_a_launch / state.params.count, 1, 1 << 12);
  // Marks before this step would be pushed off the trail's end.
  const int first_mark = (steps / steps_between_marks - state.params.trail) * steps_between_marks;
  while (state.steps < steps) {
    const int past_mark = state.steps % steps_between_marks;
    const bool marking = state.steps >= first_mark;
    const int run = marking ? steps_between_marks - past_mark : first_mark - state.steps;
    state.move(backend, std::min({run, longest, steps - state.steps}), marking && past_mark == 0);
  }
}

SwarmEnergy Swarm::energy(gpu::Backend& backend) {
  State& state = *state_;
  const gpu::KernelSpec spec{.file = "passes/swarm_energy.h",
                             .header = "params/particles.h",
                             .params_type = "SwarmParams",
                             .slots = {{"particles", gpu::Slot::Kind::read_buffer, "ParticleState"},
                                       {"tallies", gpu::Slot::Kind::write_buffer, "vec4"}},
                             .defines = {{"DOUBLES", 0}}};
  backend.run(backend.build(spec), {energy_tallies, 1, 1}, state.params, {&state.particles, &state.tallies});
  std::vector<glm::vec4> tallies(energy_tallies);
  backend.read(state.tallies, gpu::writable_bytes_of(tallies));
  glm::dvec4 sum(0);
  for (const glm::vec4& tally : tallies) sum += tally;
  if (sum.z == 0) return {};
  const Coding& coding = state.field.geometry().coding();
  return {sum.x / sum.z / 2, state.charge * (coding.offset + coding.scale * sum.y / sum.z), static_cast<int>(sum.w)};
}

}  // namespace splinecast
