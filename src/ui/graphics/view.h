#pragma once

#include "render/renderer.h"
#include "ui/model/view_state.h"

namespace splinecast::ui {

// One pane's picture. After a change comes a quick frame, with fewer pixels on a slow device; then, at rest, the full
// picture and its refinement; then nothing. Quick frames do not wait for pages, and are repeated while more come in.
class View {
 public:
  // A device that is thought `slow` starts with few pixels.
  explicit View(bool slow);

  void want(const Scene& scene, const DeviceSettings& device, glm::ivec2 size, double now);
  void start_again() { stale_ = true, under_way_.reset(); }
  // Makes two views drop to the same resolution.
  void keep_pace_with(View& other);

  // Works for about `budget_ms`. True if that finished a frame. With `measure_on`, the frames are plain ones on that
  // back end, and never end.
  bool advance(Renderer& renderer, double budget_ms, double now, std::optional<gpu::Api> measure_on = std::nullopt);
  bool finished() const;
  bool between_frames() const { return !under_way_; }
  // Whether nothing is to be done until the scene has been still for a moment.
  bool waiting(double now) const;

  const Canvas& canvas() const { return canvas_; }
  ViewStatus status() const;
  // `pixel` is one of the pane's.
  std::optional<glm::dvec3> pick(glm::vec2 pixel) const;

 private:
  struct Plan {
    int reduction = 1;
    int refinement = 0;
    bool first = false;  // since a change
    double began = 0;
    bool waits = true;  // for pages
    int paths = 1;      // for each pixel
  };

  std::optional<Plan> next_plan(double now, bool measuring) const;

  Canvas canvas_;
  Scene scene_;
  DeviceSettings device_;
  glm::ivec2 size_{0};
  double changed_at_ = 0;
  bool stale_ = true;  // no frame of `scene_` has been started
  std::optional<Plan> under_way_;
  std::optional<Plan> shown_;
  double full_frame_ms_;
};

}  // namespace splinecast::ui
