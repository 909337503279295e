#pragma once

#include <deque>
#include <optional>

#include "render/canvas.h"

namespace splinecast::ui {

// Samples a second, by the device's timer.
double throughput(const FrameStats& stats);

// The figures of the main view's last frames.
class Meter {
 public:
  struct Medians {
    double samples = 0;
    double throughput = 0;
    double kernel_ms = 0;
    double handover_ms = 0;
    double copy_ms = 0;
    double frame_ms = 0;
  };

  // `now` is in seconds.
  void record(const FrameStats& stats, double now);
  // The wait until the next frame says nothing about the frame rate.
  void rest() { last_finish_.reset(); }
  void clear() { *this = {}; }

  const std::deque<FrameStats>& frames() const { return frames_; }  // oldest first
  // Of the last few frames on that API.
  std::optional<Medians> medians(gpu::Api api) const;
  double frames_per_second() const;

 private:
  std::deque<FrameStats> frames_;
  std::deque<double> intervals_;
  std::optional<double> last_finish_;
};

}  // namespace splinecast::ui
