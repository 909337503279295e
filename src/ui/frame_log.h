#pragma once

#include <nlohmann/json_fwd.hpp>

#include "ui/model/workspace.h"
#include "ui/widgets/controls.h"

namespace splinecast::ui {

struct LoopState {
  long frames = 0;  // drawn so far
  bool at_rest = false;
  double sleep = 0;    // seconds until the loop runs again, if no event comes
  double busy_ms = 0;  // the longest turn of the loop since the last record
  int last_key = 0;    // GLFW's code of the last one released
  std::string title;
  glm::ivec2 size{0};
  std::string copied;
};

// What a script needs to drive the window with no fixed positions and no sleeping.
nlohmann::json frame_record(const LoopState& loop, const Workspace& work, const Controls& controls);

}  // namespace splinecast::ui
