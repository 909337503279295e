#pragma once

#include <glm/vec3.hpp>
#include <vector>

namespace splinecast {

// In the volume's own units.
struct Particle {
  glm::dvec3 position{0};
  glm::dvec3 velocity{0};
  double charge = 1;
  double mass = 1;
  std::vector<double> weights;  // its potential is the weighted sum of the components; empty for 1 each
};

// mass * acceleration = -charge * gradient - damping * mass * velocity
struct Dynamics {
  double dt = 0;
  double damping = 0;
};

// The values are those of kernels/params/particles.h.
enum class Fate {
  moving,
  left,     // stopped at a wall, with the velocity that it had there
  lost,     // stopped where the field is not finite, or flung too far to follow
  outside,  // never was in the box
};

struct TracedParticle {
  glm::dvec3 position;  // not wrapped
  glm::dvec3 velocity;
  double energy;          // kinetic and potential; NaN where the field has no value
  double longest_stride;  // in voxels, of the steps that crossed a cell's face
  Fate fate;
};

// Why this particle cannot be traced, or null.
const char* fault_of(const Particle& particle);

}  // namespace splinecast
