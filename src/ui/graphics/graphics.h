#pragma once

#include "lab/comparison.h"
#include "ui/graphics/exporter.h"
#include "ui/graphics/pane_views.h"

namespace splinecast::ui {

// The devices and all the work that the window gives them. Where a frame fails, it tells the user and falls back.
class Graphics {
 public:
  // Uses the calling thread's OpenGL context, and describes the hardware in `work`. `while_compiling` is as in
  // gpu::DeviceOptions: it may edit `work` and show the views.
  Graphics(Workspace& work, const DeviceSettings& settings, std::function<void()> while_compiling);

  // Works for about `budget_ms`. True if there is something new to show. Throws only where a device is lost,
  // or `while_compiling` cancels.
  bool advance(double budget_ms);
  bool finished() const;
  // Whether `advance` has nothing to do just now.
  bool waiting() const;

  void start_sweep();
  void stop_sweep();
  void start_export(const action::Export& job);
  void stop_export() { exporter_.reset(); }
  std::optional<Task> task() const;

  PaneViews& views() { return views_; }

 private:
  // With its own Renderer, so that the view does not rebuild its grid for every frame meanwhile.
  struct SweepJob {
    SweepJob(gpu::Device& device, const Workspace& work);
    Renderer renderer;
    std::optional<lab::Comparison> comparison;
  };

  bool can_draw() const;
  bool advance_views(double budget_ms);
  void fall_back(const std::exception& error);
  void advance_sweep(double budget_ms);
  void advance_export(double budget_ms);

  Workspace& work_;
  gpu::Device device_;
  PaneViews views_;
  std::optional<SweepJob> sweep_;
  std::optional<Exporter> exporter_;

  std::optional<Setup> given_up_;  // nothing is drawn until the user changes it
  Fallback last_that_drew_;
};

}  // namespace splinecast::ui
