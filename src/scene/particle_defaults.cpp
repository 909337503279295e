#include <algorithm>
#include <glm/glm.hpp>

#include "scene/histogram.h"
#include "scene/presets.h"

namespace splinecast {

Particles default_particles(const Volume& volume) {
  const glm::dvec3 extent = volume.spacing() * glm::dvec3(volume.dims);
  Particles particles{.centre = volume.centre(), .spread = 0.4 * std::min({extent.x, extent.y, extent.z})};

  // The fastest particle falls through the field's whole range. It should then move a quarter of a voxel a step.
  const Distribution values(volume);
  const double speed = std::sqrt(2 * (values.high() - values.low()));
  const auto two_digits = [](double number) {
    const double unit = std::pow(10, std::floor(std::log10(number)) - 1);
    return unit < 1 ? std::round(number / unit) / std::round(1 / unit) : std::round(number / unit) * unit;
  };
  particles.dt = std::clamp(two_digits(0.25 * volume.finest_spacing() / speed), 1e-30, 1e30);
  return particles;
}

}  // namespace splinecast
