#include "ui/model/meter.h"

#include <algorithm>
#include <functional>

#include "base/timing.h"

namespace splinecast::ui {
namespace {

constexpr size_t frames_plotted = 240;
constexpr size_t frames_in_a_median = 15;

}  // namespace

double throughput(const FrameStats& stats) {
  return stats.kernel_ms > 0 ? static_cast<double>(stats.samples) / stats.kernel_ms * 1e3 : 0;
}

void Meter::record(const FrameStats& stats, double now) {
  frames_.push_back(stats);
  if (frames_.size() > frames_plotted) frames_.pop_front();
  // `now` may date from before the frame's last pass, which on a slow device is most of it.
  intervals_.push_back(std::max(last_finish_ ? now - *last_finish_ : 0, stats.frame_ms / 1e3));
  if (intervals_.size() > frames_in_a_median) intervals_.pop_front();
  last_finish_ = now;
}

std::optional<Meter::Medians> Meter::medians(gpu::Api api) const {
  std::vector<const FrameStats*> recent;
  for (auto frame = frames_.rbegin(); frame != frames_.rend() && recent.size() < frames_in_a_median; ++frame) {
    if (frame->api == api) recent.push_back(&*frame);
  }
  if (recent.empty()) return std::nullopt;
  const auto median_of = [&](auto figure) {
    std::vector<double> values;
    values.reserve(recent.size());
    for (const FrameStats* frame : recent) values.push_back(std::invoke(figure, *frame));
    return median(values);
  };
  return Medians{median_of([](const FrameStats& frame) { return static_cast<double>(frame.samples); }),
                 median_of(&throughput),
                 median_of(&FrameStats::kernel_ms),
                 median_of(&FrameStats::handover_ms),
                 median_of(&FrameStats::copy_ms),
                 median_of(&FrameStats::frame_ms)};
}

double Meter::frames_per_second() const {
  constexpr double recent_seconds = 0.25;
  double seconds = 0;
  int count = 0;
  for (auto interval = intervals_.rbegin(); interval != intervals_.rend() && seconds < recent_seconds; ++interval) {
    seconds += *interval;
    ++count;
  }
  return seconds > 0 ? count / seconds : 0;
}

}  // namespace splinecast::ui
