#pragma once

#include "figure/measure.h"
#include "ui/model/loader.h"

namespace splinecast::ui {

// What the field is at the scene's probe and along its line.
class Measurements {
 public:
  // Reads again whatever has changed.
  void follow(const Scene& scene, const Layer& volume, const Layer& overlay);

  const Reading& reading() const { return reading_; }
  double overlay_value() const { return overlay_value_; }  // NaN where there is none
  const std::vector<Profile>& profiles() const { return profiles_; }

 private:
  // As they were last measured.
  Scene scene_;
  std::weak_ptr<const Volume> volume_;
  std::weak_ptr<const Volume> overlay_;

  Reading reading_;
  double overlay_value_ = NAN;
  std::vector<Profile> profiles_;
};

}  // namespace splinecast::ui
