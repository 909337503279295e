#pragma once

#include "ui/model/workspace.h"

namespace splinecast::ui {

// What changes in the Workspace with time alone.
class Animation {
 public:
  // Moves the camera, the movie, the frames and the particles on to `work.now`.
  void advance(Workspace& work);
  static bool running(const Workspace& work);

 private:
  std::optional<double> last_time_;  // empty after a rest
  double next_frame_time_ = 0;
  double steps_due_ = 0;
};

}  // namespace splinecast::ui
