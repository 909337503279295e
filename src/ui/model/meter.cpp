#include "ui/model/meter.h"

#include <algorithm>
#include <functional>
#include <tuple>

#include "base/timing.h"

namespace splinecast::ui {
namespace {

constexpr size_t frames_plotted = 240;
constexpr size_t frames_in_a_median = 15;

// A picture's first path runs alone, and so at a lower rate than the batches that refine it.
std::tuple<int, bool, bool> coarseness(const Meter::Frame& frame) {
  return {frame.reduction, frame.is_draft, frame.paths > 0 && frame.refinement <= 1};
}

}  // namespace

double throughput(const FrameStats& stats) {
  return stats.kernel_ms > 0
             ? static_cast<double>(stats.paths > 0 ? stats.paths : stats.samples) / stats.kernel_ms * 1e3
             : 0;
}

void Meter::record(const Frame& frame, double now) {
  // Paths and samples do not share a plot.
  if (!frames_.empty() && (frames_.back().paths > 0) != (frame.paths > 0)) frames_.clear();
  frames_.push_back(frame);
  if (frames_.size() > frames_plotted) frames_.pop_front();

  std::deque<Frame>& alike = of_this_work_[static_cast<size_t>(frame.api)];
  if (!alike.empty() && coarseness(frame) < coarseness(alike.back())) alike.clear();
  if (alike.empty() || coarseness(frame) == coarseness(alike.back())) alike.push_back(frame);
  if (alike.size() > frames_in_a_median) alike.pop_front();

  // `now` may date from before the frame's last pass, which on a slow device is most of it.
  intervals_.push_back(std::max(last_finish_ ? now - *last_finish_ : 0, frame.frame_ms / 1e3));
  if (intervals_.size() > frames_in_a_median) intervals_.pop_front();
  last_finish_ = now;
}

void Meter::rest() {
  last_finish_.reset();
  intervals_.clear();
}

std::optional<Meter::Medians> Meter::medians(gpu::Api api) const {
  const std::deque<Frame>& alike = of_this_work_[static_cast<size_t>(api)];
  if (alike.empty()) return std::nullopt;
  const auto median_of = [&](auto figure) {
    std::vector<double> values;
    values.reserve(alike.size());
    for (const Frame& frame : alike) values.push_back(std::invoke(figure, frame));
    return median(values);
  };
  return Medians{median_of(&throughput), median_of(&FrameStats::kernel_ms), median_of(&FrameStats::handover_ms),
                 median_of(&FrameStats::copy_ms), median_of(&FrameStats::frame_ms)};
}

std::optional<double> Meter::ratio() const {
  const auto gl = medians(gpu::Api::gl), cl = medians(gpu::Api::cl);
  if (!gl || !cl || gl->throughput == 0 || coarseness(of_this_work_[0].back()) != coarseness(of_this_work_[1].back()))
    return std::nullopt;
  return cl->throughput / gl->throughput;
}

std::optional<double> Meter::frames_per_second() const {
  constexpr double recent_seconds = 0.25;
  double seconds = 0;
  int count = 0;
  for (auto interval = intervals_.rbegin(); interval != intervals_.rend() && seconds < recent_seconds; ++interval) {
    seconds += *interval;
    ++count;
  }
  return seconds > 0 ? std::optional(count / seconds) : std::nullopt;
}

}  // namespace splinecast::ui
