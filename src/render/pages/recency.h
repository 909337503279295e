#pragma once

#include <list>
#include <vector>

namespace splinecast {

// The numbers 0 to n - 1, in the order in which they were last used.
class Recency {
 public:
  explicit Recency(int count) {
    places_.reserve(count);
    for (int i = 0; i < count; ++i) places_.push_back(order_.insert(order_.end(), i));
  }
  Recency(const Recency&) = delete;
  Recency& operator=(const Recency&) = delete;

  int oldest() const { return order_.front(); }
  void use(int number) { order_.splice(order_.end(), order_, places_[number]); }
  void free(int number) { order_.splice(order_.begin(), order_, places_[number]); }

 private:
  std::list<int> order_;
  std::vector<std::list<int>::iterator> places_;
};

}  // namespace splinecast
