#pragma once

#include <algorithm>
#include <deque>
#include <functional>
#include <optional>

namespace splinecast {

// An amount of a frame's work. Its unit is the time of one sample.
struct FrameWork {
  double most = 0;  // if nothing is skipped
  double rays = 0;  // each costs a sample's time or more, even where it takes none

  FrameWork& operator+=(const FrameWork& other) { return *this = {most + other.most, rays + other.rays}; }
};

// Work for a device, handed out a launch at a time. A launch's size is chosen only when its turn comes.
class LaunchQueue {
 public:
  // `queue(first, most)` queues from 1 to `most` of the `units`, from `first` on, and returns how many.
  void add(size_t units, FrameWork each, std::function<size_t(size_t, size_t)> queue) {
    steps_.push_back({units, each, std::move(queue)});
    planned_ += static_cast<double>(units) * each.most;
  }
  // Work that is not cut up.
  template <typename Queue>
  void add(double samples, const Queue& queue) {
    add(1, {samples}, [queue](size_t, size_t) {
      queue();
      return size_t{1};
    });
  }

  // Work whose size is not known ahead. `queue(limit)` queues some of it, or returns nothing once it is done.
  void add_until_done(std::function<std::optional<FrameWork>(double)> queue) {
    steps_.push_back({.until_done = std::move(queue)});
  }

  bool empty() const { return steps_.empty(); }
  double share_done() const { return std::min(done_ / std::max(planned_, 1.0), 1.0); }

  // Queues as much as `limit` samples allow, and at least one unit.
  FrameWork queue_next(double limit) {
    const Step& step = steps_.front();
    if (step.until_done) {
      const std::optional<FrameWork> work = step.until_done(limit);
      if (!work) steps_.pop_front();
      return work.value_or(FrameWork());
    }
    const double most = std::clamp(limit / std::max(step.each.most, 1.0), 1.0, static_cast<double>(step.units - next_));
    const size_t units = step.queue(next_, static_cast<size_t>(most));
    const FrameWork work{static_cast<double>(units) * step.each.most, static_cast<double>(units) * step.each.rays};
    done_ += work.most;
    next_ += units;
    if (next_ == step.units) {
      steps_.pop_front();
      next_ = 0;
    }
    return work;
  }

 private:
  struct Step {
    size_t units = 1;
    FrameWork each;
    std::function<size_t(size_t, size_t)> queue;
    std::function<std::optional<FrameWork>(double)> until_done;
  };

  std::deque<Step> steps_;
  size_t next_ = 0;  // of the first step's units
  double done_ = 0;
  double planned_ = 0;
};

}  // namespace splinecast
