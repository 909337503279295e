#pragma once

#include <functional>

namespace splinecast {

// Long work calls this with the share done, 0 to 1, on the thread that started it. To stop the work, the callback
// throws an Error of kind `cancelled`.
class Progress {
 public:
  Progress() = default;
  explicit Progress(std::function<void(double)> callback) : callback_(std::move(callback)) {}

  void operator()(double share) const {
    if (callback_) callback_(share);
  }

  // For a step that covers `from` to `to` of the whole.
  Progress part(double from, double to) const {
    return Progress([whole = *this, from, to](double share) { whole(from + (to - from) * share); });
  }

 private:
  std::function<void(double)> callback_;
};

}  // namespace splinecast
