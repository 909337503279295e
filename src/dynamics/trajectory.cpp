#include "dynamics/trajectory.h"

#include <fmt/core.h>

#include "io/tables/point_writer.h"

namespace splinecast {
namespace {

std::string spaced(glm::dvec3 v) {
  std::string text;
  for (int axis = 0; axis < 3; ++axis) {
    if (axis > 0) text += ' ';
    io::append_number(text, v[axis]);
  }
  return text;
}

}  // namespace

TrajectoryWriter::TrajectoryWriter(const std::filesystem::path& path, const GridGeometry& geometry) : file_(path) {
  const auto edge = [&](int axis) {
    return spaced(geometry.world_from_voxel[axis] * static_cast<double>(geometry.dims[axis]));
  };
  const auto wraps = [&](int axis) { return geometry.edges[axis] == Edge::periodic ? 'T' : 'F'; };
  box_ = fmt::format(R"(Lattice="{} {} {}" Origin="{}" pbc="{} {} {}")", edge(0), edge(1), edge(2),
                     spaced(geometry.origin - geometry.world_from_voxel * (0.5 * geometry.walls())), wraps(0), wraps(1),
                     wraps(2));
}

void TrajectoryWriter::write(long long step, double time, std::span<const TracedParticle> particles) {
  std::string text =
      fmt::format("{}\n{} Properties=species:S:1:pos:R:3:velo:R:3:particle_energy:R:1 step={} time={:.15g}\n",
                  particles.size(), box_, step, time);
  for (const TracedParticle& particle : particles) {
    text += fmt::format("X {} {} ", spaced(particle.position), spaced(particle.velocity));
    io::append_number(text, particle.energy);
    text += '\n';
    if (text.size() < 1 << 20) continue;
    file_.write(text);
    text.clear();
  }
  file_.write(text);
}

}  // namespace splinecast
