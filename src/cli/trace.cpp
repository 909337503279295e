#include <nlohmann/json.hpp>

#include "base/error.h"
#include "cli/console.h"
#include "cli/particle_table.h"
#include "cli/scene_options.h"
#include "dynamics/trace_route.h"
#include "dynamics/tracer.h"
#include "dynamics/trajectory.h"

namespace splinecast::cli {
namespace {

constexpr long long most_trace_steps = 1'000'000'000'000;

struct TracePlan {
  Dynamics dynamics;
  long long steps = 0;
  long long every = 1;
  std::string trajectory;  // empty for none
};

TracePlan given_plan(const Arguments& arguments) {
  TracePlan plan{
      .dynamics = {*arguments.number("dt", -HUGE_VAL, HUGE_VAL), arguments.number("damping", 0, HUGE_VAL).value_or(0)},
      .steps = *arguments.integer("steps", 0, most_trace_steps),
      .every = arguments.integer("every", 1, most_trace_steps).value_or(1),
      .trajectory = arguments.text("trajectory").value_or("")};
  if (plan.dynamics.dt == 0) fail_usage("--dt: the time step must not be 0");
  if (arguments.has("every") && plan.trajectory.empty()) fail_usage("--every needs --trajectory FILE.xyz");
  if (!arguments.has("trajectory")) return plan;
  const std::filesystem::path path = plan.trajectory;
  if (!find_name(std::array<std::string_view, 2>{".xyz", ".extxyz"}, path.extension().string())) {
    fail_usage("--trajectory: {} must end in .xyz or .extxyz", plan.trajectory);
  }
  return plan;
}

void follow_plan(Tracer& tracer, const TracePlan& plan, TrajectoryWriter* trajectory, const Progress& progress) {
  if (trajectory == nullptr) return tracer.advance(plan.steps, progress);
  const auto share = [&](long long step) { return static_cast<double>(step) / static_cast<double>(plan.steps); };
  for (long long step = 0; step <= plan.steps; step += plan.every) {
    trajectory->write(step, static_cast<double>(step) * plan.dynamics.dt, tracer.particles());
    const long long next = std::min(step + plan.every, plan.steps);
    if (next > step) tracer.advance(next - step, progress.part(share(step), share(next)));
  }
}

void report_fates(const TraceSummary& summary, const TracePlan& plan, size_t count) {
  if (summary.outside > 0)
    warn(fmt::format("{} of {} particles started outside the box, and were not moved", summary.outside, count));
  if (summary.left > 0)
    warn(fmt::format("{} of {} particles left the box, and stopped at its wall", summary.left, count));
  if (summary.lost > 0) {
    warn(fmt::format("{} of {} particles stopped at samples that are not finite, or were flung too far to follow",
                     summary.lost, count));
  }
  if (summary.step_too_long()) {
    warn(fmt::format(
        "the time step is too long for the grid: a particle crossed {:.3g} voxels in one step; try --dt {:.2g} or less",
        summary.longest_stride, plan.dynamics.dt * 0.2 / summary.longest_stride));
  }
  note(fmt::format("energy drift{}: at most {:.3g}, or {:.3g} of the largest starting energy",
                   plan.dynamics.damping > 0 ? " and loss to damping" : "", summary.energy_drift,
                   summary.relative_energy_drift));
}

void run_trace(const Arguments& arguments) {
  const TracePlan plan = given_plan(arguments);
  const int threads = given_threads(arguments);
  check_table_output(arguments);
  LoadedField loaded = load_field(arguments, {.use = Use::simulation, .may_stream = true});
  ParticleTable given =
      read_particles(*arguments.text("particles"), loaded.volume(), GivenWeights(arguments, loaded.components.size()));
  const size_t count = given.particles.size();
  const Field field = loaded.volume().is_streamed()
                          ? Field(std::move(loaded.volume()), loaded.options)
                          : field_for_tracing(view_of(loaded.components, loaded.options.edges, loaded.options.filter),
                                              loaded.options, given.particles, plan.dynamics, plan.steps, threads);
  loaded.components = {};
  if (!field.notice().empty()) warn(field.notice());
  identify_seventh_column(given, field, plan.dynamics);

  std::optional<ProgressBar> bar(std::in_place, "Tracing");
  ResultTable table(arguments, traced_columns(given));
  std::optional<TrajectoryWriter> trajectory;
  if (!plan.trajectory.empty()) trajectory.emplace(plan.trajectory, field.geometry());
  Tracer tracer = Tracer::on(field, given.particles, plan.dynamics, threads);
  const std::vector<TracedParticle> start = tracer.particles();
  follow_plan(tracer, plan, trajectory ? &*trajectory : nullptr, bar->progress());
  const std::vector<TracedParticle> end = tracer.particles();
  bar->set_label("Writing");
  write_particles(table, given, end, bar->progress());
  bar.reset();

  const TraceSummary summary = summarise(start, end);
  const double particle_steps = static_cast<double>(count) * static_cast<double>(plan.steps);
  if (trajectory) trajectory->commit();
  table.commit(field, loaded.options.filter,
               {{"particles", count},
                {"steps", plan.steps},
                {"left", summary.left},
                {"lost", summary.lost},
                {"outside", summary.outside},
                {"energy_drift", summary.energy_drift},
                {"relative_energy_drift", summary.relative_energy_drift},
                {"longest_step_voxels", summary.longest_stride},
                {"kernel_ms", tracer.kernel_ms()},
                {"steps_per_second", tracer.kernel_ms() > 0 ? 1000 * particle_steps / tracer.kernel_ms() : 0}});
  report_fates(summary, plan, count);
}

}  // namespace

Command trace_command() {
  return {
      "trace", "Move particles through the field, taken as a potential", input_positional(),
      with_table_options(
          {input_file({.name = "particles",
                       .value = "FILE",
                       .help =
                           "A text table or .npy array of x, y, z and optionally vx, vy, vz, charge, mass (0, 0, 0, 1, "
                           "1); - for standard input.",
                       .required = true}),
           {.name = "dt", .value = "T", .help = "The time step. Negative goes back in time.", .required = true},
           {.name = "steps", .value = "N", .help = "How many steps of velocity Verlet to take.", .required = true},
           {"damping", "G", "Drag per unit of time, which relaxes particles into minima: m a = -q grad V - G m v."},
           output_file({"trajectory", "FILE.xyz", "Also writes the particles' way as extended XYZ, from step 0 on."}),
           {"every", "K", "Steps between the trajectory's frames. Default: 1."}}),
      run_trace};
}

}  // namespace splinecast::cli
