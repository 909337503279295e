#pragma once

#include "document/document.h"
#include "figure/measure.h"

namespace splinecast::ui {

// What the layers hold at the scene's probe and under the pointer, and the first along its line.
class Measurements {
 public:
  // Reads again whatever has changed.
  void follow(const Document& document, std::optional<glm::dvec3> pointed);

  const std::vector<LayerReading>& readings() const { return readings_; }
  const std::vector<LayerReading>& pointed_readings() const { return pointed_readings_; }
  const std::vector<Profile>& profiles() const { return profiles_; }

 private:
  // As they were last measured.
  Scene scene_;
  LayerVolumes volumes_;
  std::optional<glm::dvec3> pointed_;

  std::vector<LayerReading> readings_, pointed_readings_;
  std::vector<Profile> profiles_;
};

}  // namespace splinecast::ui
