#include <nlohmann/json.hpp>

#include "base/words.h"
#include "cli/console.h"
#include "cli/particle_table.h"
#include "cli/scene_options.h"
#include "dynamics/relaxation.h"

namespace splinecast::cli {
namespace {

Relaxation given_relaxation(const Arguments& arguments) {
  std::vector<double> k = arguments.numbers("stiffness", 0, HUGE_VAL), bond = arguments.numbers("bond", 0, HUGE_VAL);
  if (!arguments.has("stiffness")) k = {0};
  if (!arguments.has("bond")) bond = {0, 0};
  if (k.size() != 1 && k.size() != 3) fail_usage("--stiffness: give one number, or three for x, y and z");
  if (bond.size() != 2) fail_usage("--bond: give its stiffness and its length");
  Relaxation relaxation{k.size() == 1 ? glm::dvec3(k[0]) : glm::dvec3(k[0], k[1], k[2]), bond[0], bond[1]};
  relaxation.tolerance = arguments.number("tolerance", 0, HUGE_VAL).value_or(relaxation.tolerance);
  relaxation.steps = arguments.integer("steps", 0, 1'000'000'000).value_or(relaxation.steps);
  return relaxation;
}

std::vector<glm::dvec3> given_anchors(const Arguments& arguments, const GridInfo& grid) {
  std::vector<glm::dvec3> anchors;
  if (!arguments.has("anchors")) return anchors;
  const auto add_batch = [&](const io::PointBatch& batch) {
    for (size_t i = 0; i < batch.numbers.size(); i += 3)
      anchors.emplace_back(batch.numbers[i], batch.numbers[i + 1], batch.numbers[i + 2]);
  };
  const std::string path = *arguments.text("anchors");
  for (const std::string& warning : io::read_point_table(path, io::TableKind::points, grid, add_batch)) warn(warning);
  if (anchors.empty()) fail("{}: there are no anchors", io::table_name(path));
  return anchors;
}

void run_relax(const Arguments& arguments) {
  const Relaxation relaxation = given_relaxation(arguments);
  const int threads = given_threads(arguments);
  check_table_output(arguments);
  LoadedField loaded = load_field(arguments, {.use = Use::simulation});
  ParticleTable given =
      read_particles(*arguments.text("particles"), loaded.volume(), GivenWeights(arguments, loaded.components.size()));
  const std::vector<glm::dvec3> anchors = given_anchors(arguments, loaded.volume());
  const size_t count = given.particles.size();
  constexpr double usual_steps = 20;
  const size_t anchors_each = std::max(anchors.size(), count) / std::max<size_t>(count, 1);
  const double steps = usual_steps * static_cast<double>(anchors_each);
  const Field field(view_of(loaded.components, loaded.options.edges, loaded.options.filter), loaded.options,
                    {.particles = count, .steps = steps, .needs_jets = true, .threads = threads});
  loaded.components = {};
  if (!field.notice().empty()) warn(field.notice());
  identify_seventh_column(given, field, {.dt = 1e-30});

  std::optional<ProgressBar> bar(std::in_place, "Relaxing");
  constexpr io::Digits whole = io::Digits::integer;
  ResultTable table(arguments,
                    {{"x"}, {"y"}, {"z"}, {"energy"}, {"fx"}, {"fy"}, {"fz"}, {"converged", whole}, {"steps", whole}});
  const RelaxedProbes end = relax(field, given.particles, anchors, relaxation, threads, bar->progress());
  size_t converged = 0, outside = 0;
  std::vector<io::TableNumber> rows;
  for (const RelaxedProbe& p : end.probes) {
    rows.insert(rows.end(), {p.position.x, p.position.y, p.position.z, p.energy, p.force.x, p.force.y, p.force.z,
                             p.converged ? 1.0 : 0.0, static_cast<double>(p.steps)});
    if (rows.size() > 1 << 19) table.write(std::exchange(rows, {}));
    converged += p.converged;
    outside += std::isnan(p.energy);
  }
  table.write(rows);
  bar.reset();

  const size_t all = end.probes.size();
  table.commit(field, loaded.options.filter,
               {{"particles", count},
                {"converged", converged},
                {"unconverged", all - converged},
                {"outside", outside},
                {"kernel_ms", end.kernel_ms}});
  if (outside > 0) warn(fmt::format("{} of {} began outside the box or in missing data, and got nan", outside, all));
  if (converged + outside < all) {
    warn(fmt::format("{} of {} did not converge: they met a wall, or need more --steps or a wider --tolerance",
                     all - converged - outside, all));
  }
}

}  // namespace

Command relax_command() {
  return {"relax", "Take particles to the nearest minimum of their energy, free or on springs", input_positional(),
          with_table_options(
              {input_file({.name = "particles",
                           .value = "FILE",
                           .help = "Where they start: a table as for `trace`, of which velocities and masses are not "
                                   "used; - for standard input.",
                           .required = true}),
               input_file({"anchors", "FILE",
                           "A table of x, y, z with the same number of rows for each particle, which follows them in "
                           "turn. Default: where it starts."}),
               {"stiffness", "KX,KY,KZ", "Of springs to the anchor along the axes, or one for all. Default: 0."},
               {"bond", "K,LENGTH", "The stiffness and the length of a bond to the anchor."},
               {"tolerance", "F", "The most force that may be left along any axis. Default: 1e-4."},
               {"steps", "N", "The most steps at one anchor. Default: 1000."}}),
          run_relax};
}

}  // namespace splinecast::cli
