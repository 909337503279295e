#include <algorithm>
#include <glm/glm.hpp>

#include "document/presets.h"

namespace splinecast {

Particles default_particles(const Survey& survey) {
  const Volume& volume = survey.volume;
  const glm::dvec3 extent = volume.spacing() * glm::dvec3(volume.dims);
  Particles particles{.centre = volume.centre(),
                      .spread = rounded_to_figures(0.4 * std::min({extent.x, extent.y, extent.z}), 2)};

  // The time step keeps a particle that has fallen through the field's whole range under a quarter of a voxel a step.
  const Distribution& values = survey.values;
  const double speed = std::sqrt(2 * (values.high() - values.low()));
  particles.dt = rounded_to_figures(0.25 * volume.finest_spacing() / speed, 2);
  return particles;
}

}  // namespace splinecast
