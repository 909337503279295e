#pragma once

#include <deque>

#include "ui/graphics/screen.h"
#include "ui/graphics/view.h"

namespace splinecast::ui {

// Keeps the panes' pictures up with the Workspace, and puts them on the screen.
class PaneViews {
 public:
  explicit PaneViews(gpu::Device& device);

  // Works for about `budget_ms`, and reports to the Workspace. True if there is something new to show.
  bool advance(Workspace& work, double budget_ms);
  bool finished() const;
  bool waiting(double now) const;
  // After a failure.
  void start_again();

  // Answered in order, as soon as the 3D view is between frames.
  void pick(const action::Pick& pick);

  // Before ImGui's frame is drawn.
  void show(const Workspace& work, glm::ivec2 framebuffer);
  // Within ImGui's frame.
  void show_annotations(const Workspace& work);

  // It holds the Workspace's volumes.
  Renderer& renderer() { return renderer_; }

 private:
  // The right side of a comparison has its own Renderer, so that neither side rebuilds its grid for every frame.
  struct RightSide {
    RightSide(gpu::Device& device, bool slow) : renderer(device), view(slow) {}
    Renderer renderer;
    View view;
    Sprite difference;
  };

  // Of the air around a slice, and what it was made for.
  struct Cover {
    Scene scene;
    glm::ivec2 size{0};
    bool is_shown = false;
    Sprite sprite;
  };

  void follow(Workspace& work);
  bool advance_main_view(Workspace& work, double budget_ms);
  void compare_sides(Workspace& work);
  bool answer_picks(Workspace& work);

  gpu::Device& device_;
  Renderer renderer_;
  LayerVolumes volumes_;
  std::deque<View> views_;  // by pane
  std::optional<RightSide> right_;
  std::pair<Setup, glm::ivec2> measured_;  // the work that the Meter's figures describe
  bool alternating_ = false;
  Comparison::View comparison_ = Comparison::View::off;
  std::string notice_;
  std::deque<action::Pick> picks_;

  Screen screen_;
  std::optional<Scene> annotated_;
  glm::ivec2 annotated_size_{0};
  std::deque<Cover> covers_;  // by pane
  std::deque<Sprite> patches_;
  std::vector<glm::ivec2> patch_origins_;
};

}  // namespace splinecast::ui
