#pragma once

#include <deque>
#include <functional>

namespace splinecast {

// Work for a device, handed out a launch at a time.
class LaunchQueue {
 public:
  // `queue(i)` queues launch i of `launches`, which takes at most `samples`.
  void add(size_t launches, double samples, std::function<void(size_t)> queue) {
    steps_.push_back({launches, samples, std::move(queue)});
    planned_ += launches;
  }

  bool empty() const { return steps_.empty(); }
  double share_done() const { return static_cast<double>(done_) / static_cast<double>(planned_); }

  // Returns the most samples that the launch may take.
  double queue_next() {
    const Step& step = steps_.front();
    const double samples = step.samples;
    step.queue(next_);
    ++done_;
    if (++next_ == step.launches) {
      steps_.pop_front();
      next_ = 0;
    }
    return samples;
  }

 private:
  struct Step {
    size_t launches = 1;
    double samples = 0;
    std::function<void(size_t)> queue;
  };

  std::deque<Step> steps_;
  size_t next_ = 0;  // of the first step
  size_t done_ = 0;
  size_t planned_ = 0;
};

}  // namespace splinecast
