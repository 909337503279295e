// The tables that `trace` and `relax` read. What `trace` writes, it can go on from.
#pragma once

#include "cli/field_results.h"
#include "dynamics/particle.h"

namespace splinecast::cli {

struct ParticleTable {
  std::string name;  // for messages
  std::vector<Particle> particles;
  bool has_charge_or_mass = false;
  std::vector<std::string> weight_columns;  // if the table has them
  // Of seven or nine columns with no names: the energies that `trace` wrote, or else charges.
  std::vector<double> seventh_column;
};

ParticleTable read_particles(const std::string& path, const GridInfo& grid, const GivenWeights& weights);
// Tells energies from charges, by comparing the column with the particles' energies in `field`.
void identify_seventh_column(ParticleTable& table, const Field& field, const Dynamics& dynamics);

// The charge and the mass come last, so that the energy is always the seventh column.
std::vector<io::OutputColumn> traced_columns(const ParticleTable& given);
void write_particles(ResultTable& results, const ParticleTable& given, std::span<const TracedParticle> traced,
                     const Progress& progress);

}  // namespace splinecast::cli
