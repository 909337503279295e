#pragma once

#include <atomic>
#include <future>

#include "figure/composer.h"
#include "io/images/video.h"
#include "ui/model/workspace.h"

namespace splinecast::ui {

// Draws a screenshot or an orbit a little at a time, and writes it in the background. Ended early, it leaves no file.
class Exporter {
 public:
  // `renderer` holds the Workspace's volumes, and must go on holding them.
  Exporter(Renderer& renderer, const Workspace& work, const action::Export& job);
  Exporter(const Exporter&) = delete;
  Exporter& operator=(const Exporter&) = delete;
  ~Exporter() { abandoned_ = true; }

  // Works for about `budget_ms`. True once the file is in place.
  bool advance(double budget_ms);
  Task task() const;
  std::string what_was_saved() const;

 private:
  int frames() const { return std::max(job_.orbit_frames, 1); }
  void write(const Image& picture, bool last);

  action::Export job_;
  LoadedScene loaded_;
  Camera first_camera_;
  Composer composer_;
  std::optional<FrameWriter> video_;
  int frames_drawn_ = 0;
  bool drawing_ = false;
  std::atomic<bool> abandoned_ = false;
  std::future<void> writing_;  // last, so that its end waits while the rest is alive
};

}  // namespace splinecast::ui
