#pragma once

#include "document/document.h"
#include "figure/measure.h"

namespace splinecast::ui {

// What the field is at the scene's probe and along its line.
class Measurements {
 public:
  // Reads again whatever has changed.
  void follow(const Document& document);

  const Reading& reading() const { return reading_; }
  const Reading& overlay_reading() const { return overlay_reading_; }  // NaN where there is none
  const std::vector<Profile>& profiles() const { return profiles_; }

 private:
  // As they were last measured.
  Scene scene_;
  std::weak_ptr<const Volume> volume_;
  std::weak_ptr<const Volume> overlay_;

  Reading reading_;
  Reading overlay_reading_;
  std::vector<Profile> profiles_;
};

}  // namespace splinecast::ui
