#pragma once

#include <atomic>
#include <future>

#include "figure/composer.h"
#include "io/images/video.h"
#include "ui/model/workspace.h"

namespace splinecast::ui {

// Draws a screenshot or a video a little at a time, and writes it in the background. Ended early, it leaves no file.
class Exporter {
 public:
  // `renderer` holds the Workspace's volumes, and holds them again afterwards.
  Exporter(Renderer& renderer, const Workspace& work, const action::Export& job);
  Exporter(const Exporter&) = delete;
  Exporter& operator=(const Exporter&) = delete;
  ~Exporter();

  // Works for about `budget_ms`. True once the file is in place.
  bool advance(double budget_ms);
  Task task() const;
  std::string what_was_saved() const;

 private:
  int frames() const { return job_.video ? job_.video->frames : 1; }
  // Writes the frame before number `next`, and reads what that one shows.
  LoadedScene write_and_go_on(const Image& picture, int next);

  action::Export job_;
  LoadedScene loaded_;
  Renderer& renderer_;
  Composer composer_;
  std::optional<FrameWriter> video_;
  int frames_drawn_ = 0;
  std::atomic<bool> abandoned_ = false;
  std::future<LoadedScene> next_;  // last, so that its end waits while the rest is alive
};

}  // namespace splinecast::ui
