#pragma once

#include <span>

#include "dynamics/particle.h"
#include "platform/atomic_file.h"
#include "spline/grid_geometry.h"

namespace splinecast {

// Frames of particles as extended XYZ, in the volume's own units. Every particle is the dummy element X.
class TrajectoryWriter {
 public:
  TrajectoryWriter(const std::filesystem::path& path, const GridGeometry& geometry);

  void write(long long step, double time, std::span<const TracedParticle> particles);
  void commit() { file_.commit(); }

 private:
  AtomicFile file_;
  std::string box_;  // the keys that every frame repeats
};

}  // namespace splinecast
