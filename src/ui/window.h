#pragma once

#include <functional>
#include <glm/vec2.hpp>
#include <nlohmann/json_fwd.hpp>

#include "scene/settings.h"

namespace splinecast::ui {

struct WindowOptions {
  std::string input;  // a volume or a saved scene
  Settings settings;
  std::string save_scene;      // if not empty, the scene is written there once it is up, and again by Ctrl+S
  glm::ivec2 size{1280, 720};  // points
  float scale = 0;             // pixels a point; 0 for the desktop's

  // Gets each warning and error that the window shows.
  std::function<void(std::string_view)> on_warning;
  // If set, gets the window's state after each frame that is drawn, and when the window comes to rest.
  std::function<void(const nlohmann::json&)> on_frame;
};

// Returns when the window is closed. Call from the main thread.
void run_window(const WindowOptions& options);

}  // namespace splinecast::ui
