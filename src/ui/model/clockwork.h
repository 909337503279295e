#pragma once

#include "ui/model/workspace.h"

namespace splinecast::ui {

// What changes in the Workspace with time alone, and what follows from the rest of it.
class Clockwork {
 public:
  // Moves the camera, the frames and the particles on to `work.now`.
  void advance(Workspace& work);
  static bool running(const Workspace& work);
  // Reads the field again where the point, the line or the field has changed.
  void follow_measurements(Workspace& work);

 private:
  struct Measured {
    std::shared_ptr<const Volume> volume;
    std::shared_ptr<const Volume> overlay;
    FieldOptions field;
    std::optional<glm::dvec3> point;
    std::optional<std::array<glm::dvec3, 2>> line;
    bool operator==(const Measured&) const = default;
  };

  std::optional<double> last_time_;  // empty after a rest
  double next_frame_time_ = 0;
  double steps_owed_ = 0;
  Measured measured_;
};

}  // namespace splinecast::ui
