#pragma once

#include "figure/layout.h"
#include "render/canvas.h"
#include "ui/model/camera_motion.h"
#include "ui/widgets/rect.h"

namespace splinecast::ui {

// What a 3D view shows just now.
struct ViewStatus {
  std::optional<FrameStats> stats;
  int reduction = 1;  // pixels of the window along one of the picture
  int refinement = 0;
  bool behind = false;  // the scene has changed since
  std::optional<Loading> loading;
  std::string failure;  // why there is no picture
};

enum class Tool { look, probe, line, cut, particles, ruler, angle };

// The picture's part of the window, and what the user is doing in it.
struct ViewState {
  Rect rect;
  std::vector<Pane> panes;
  ViewStatus status;
  bool show_panel = true;
  bool show_timing = true;

  size_t layer = 0;  // the chosen one
  Tool tool = Tool::look;
  CameraMotion motion;
  glm::dvec3 flight{0};                   // right, up and forward, while keys are held
  std::optional<double> marked_distance;  // along the line, where the pointer is on its plots
  std::optional<glm::dvec3> pointed;      // what lies under the pointer, in a slice
  std::vector<glm::dvec3> placed;         // the first points of a ruler or an angle

  bool has_3d_view() const { return !panes.empty() && panes[0].slice_axis < 0; }
  // Of the 3D view.
  double aspect() const {
    const glm::dvec2 size = glm::max(has_3d_view() ? panes[0].size : glm::ivec2(rect.size()), 1);
    return size.x / size.y;
  }
};

}  // namespace splinecast::ui
