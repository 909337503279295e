#pragma once

#include <array>
#include <deque>
#include <optional>

#include "render/canvas.h"

namespace splinecast::ui {

// Samples a second, or the path tracer's paths, by the device's timer.
double throughput(const FrameStats& stats);

// The figures of the main view's last frames.
class Meter {
 public:
  struct Frame : FrameStats {
    int reduction = 1;
    int refinement = 0;

    bool is_reduced() const { return reduction > 1 || is_draft; }
  };
  struct Medians {
    double throughput = 0;
    double kernel_ms = 0;
    double handover_ms = 0;
    double copy_ms = 0;
    double frame_ms = 0;
  };

  // `now` is in seconds.
  void record(const Frame& frame, double now);
  // The frames that follow do other work than those so far.
  void change_work() { of_this_work_ = {}; }
  // The wait until the next frame says nothing about the frame rate.
  void rest();
  void clear() { *this = {}; }

  const std::deque<Frame>& frames() const { return frames_; }  // oldest first
  // Of the last few frames that did the present work on that API, however long ago.
  std::optional<Medians> medians(gpu::Api api) const;
  // OpenCL's throughput over OpenGL's, where both have done the present work at one size.
  std::optional<double> ratio() const;
  // Empty at rest.
  std::optional<double> frames_per_second() const;

 private:
  std::deque<Frame> frames_;
  std::array<std::deque<Frame>, 2> of_this_work_;  // by API, at the fullest size so far
  std::deque<double> intervals_;
  std::optional<double> last_finish_;
};

}  // namespace splinecast::ui
