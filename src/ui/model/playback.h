#pragma once

#include <glm/vec3.hpp>
#include <vector>

namespace splinecast::ui {

struct Playback {
  bool frames = false;
  double frames_per_second = 8;
  bool movie = false;
  double movie_share = 0;  // of the way through the keyframes
  bool particles = false;
  double steps_per_second = 120;
  int particles_to_release = 2000;
  double usual_dt = 1;               // for this volume
  std::vector<glm::dvec3> energies;  // time, kinetic, potential
};

}  // namespace splinecast::ui
