#include "cli/particle_table.h"

#include <glm/geometric.hpp>

#include "base/error.h"
#include "cli/console.h"
#include "dynamics/tracer.h"
#include "io/tables/point_reader.h"

namespace splinecast::cli {
namespace {

// A majority decides, because a particle that has stopped at a wall or a hole may have another energy than it had.
bool holds_energies(const ParticleTable& table, const Field& field, const Dynamics& dynamics) {
  const std::vector<TracedParticle> traced = Tracer::on(field, table.particles, dynamics).particles();
  long votes = 0;
  for (size_t i = 0; i < traced.size(); ++i) {
    const double kinetic = table.particles[i].mass * glm::dot(traced[i].velocity, traced[i].velocity) / 2;
    const double tolerance = 1e-4 * (kinetic + std::abs(traced[i].energy - kinetic));
    // A NaN is what `trace` writes outside the field, and is no charge.
    if (std::isnan(table.seventh_column[i])) {
      ++votes;
    } else if (!std::isnan(traced[i].energy)) {
      votes += std::abs(table.seventh_column[i] - traced[i].energy) <= tolerance ? 1 : -1;
    }
  }
  return votes > 0;
}

}  // namespace

ParticleTable read_particles(const std::string& path, const GridInfo& grid, const GivenWeights& weights) {
  ParticleTable table{.name = io::table_name(path)};
  const auto add_batch = [&](const io::PointBatch& batch) {
    table.has_charge_or_mass = batch.fields[io::charge_column] || batch.fields[io::mass_column];
    if (batch.fields.size() > io::row_width(io::TableKind::particles)) table.weight_columns = weights.columns();
    for (size_t i = 0; i < batch.places.size(); ++i) {
      const double* row = &batch.numbers[i * batch.fields.size()];
      const std::span own = weights.of_row(batch, io::TableKind::particles, i);
      table.particles.push_back(
          {{row[0], row[1], row[2]}, {row[3], row[4], row[5]}, row[6], row[7], {own.begin(), own.end()}});
      if (const char* fault = fault_of(table.particles.back()))
        fail("{}: {} {}: {}", table.name, batch.place_name, batch.places[i], fault);
      if (batch.fields[io::energy_column]) table.seventh_column.push_back(row[io::energy_column]);
    }
  };
  ProgressBar bar("Reading particles");
  for (const std::string& warning :
       io::read_point_table(path, io::TableKind::particles, grid, add_batch, bar.progress(), weights.columns()))
    warn(warning);
  return table;
}

void identify_seventh_column(ParticleTable& table, const Field& field, const Dynamics& dynamics) {
  if (table.seventh_column.empty()) return;
  if (holds_energies(table, field, dynamics)) {
    return note(fmt::format("{}: the seventh column holds the particles' energies, and is not used", table.name));
  }
  if (table.has_charge_or_mass) {
    fail(
        "{}: 9 columns with no names are ambiguous. `trace` writes x, y, z, vx, vy, vz, energy, charge and mass, but "
        "the seventh is not the energy in this field: leave the energy out, or name the columns in a header",
        table.name);
  }
  warn(
      fmt::format("{}: the seventh column has no name and is taken for the charge; if it is an energy from another "
                  "field, leave it out",
                  table.name));
  table.has_charge_or_mass = true;
  for (size_t i = 0; i < table.particles.size(); ++i) {
    table.particles[i].charge = table.seventh_column[i];
    if (const char* fault = fault_of(table.particles[i])) fail("{}: particle {}: {}", table.name, i + 1, fault);
  }
}

std::vector<io::OutputColumn> traced_columns(const ParticleTable& given) {
  std::vector<io::OutputColumn> columns{{"x"}, {"y"}, {"z"}, {"vx"}, {"vy"}, {"vz"}, {"energy"}};
  if (given.has_charge_or_mass) columns.insert(columns.end(), {{"charge"}, {"mass"}});
  for (const std::string& name : given.weight_columns) columns.push_back({name});
  return columns;
}

void write_particles(ResultTable& results, const ParticleTable& given, std::span<const TracedParticle> traced,
                     const Progress& progress) {
  constexpr size_t batch = 1 << 16;
  for (size_t first = 0; first < traced.size(); first += batch) {
    std::vector<io::TableNumber> rows;
    for (size_t i = first; i < std::min(first + batch, traced.size()); ++i) {
      const TracedParticle& p = traced[i];
      rows.insert(rows.end(),
                  {p.position.x, p.position.y, p.position.z, p.velocity.x, p.velocity.y, p.velocity.z, p.energy});
      if (given.has_charge_or_mass) rows.insert(rows.end(), {given.particles[i].charge, given.particles[i].mass});
      const std::vector<double>& weights = given.particles[i].weights;
      if (!given.weight_columns.empty()) rows.insert(rows.end(), weights.begin(), weights.end());
    }
    results.write(rows);
    progress(static_cast<double>(first) / static_cast<double>(traced.size()));
  }
}

}  // namespace splinecast::cli
