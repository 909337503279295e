#pragma once

#include <condition_variable>
#include <deque>
#include <list>
#include <map>
#include <mutex>
#include <thread>

#include "base/timing.h"
#include "render/pages/page_group.h"

namespace splinecast {

// Threads that build groups of pages, and the last few that they built. Both are within a part of the host's memory.
class GroupLoader {
 public:
  GroupLoader();

  // These take the place of all earlier requests, and are started in order.
  void request(std::span<const GroupRequest> requests);
  // The one with `entry`, or else any that is finished, with its entry. Null if none is within `ms`.
  std::pair<int, std::shared_ptr<const PageGroup>> next(double ms, std::optional<int> entry);

 private:
  struct Built {
    int entry = 0;
    std::shared_ptr<const PageGroup> group;
    size_t bytes = 0;
  };

  void work(const std::stop_token& stop, bool only_last_levels);
  PageGroup build(const GroupRequest& request, const std::stop_token& stop);
  void await(Built built);
  void keep(Built built);
  void trim();

  size_t most_bytes_;
  std::mutex mutex_;
  std::condition_variable_any may_work_, finished_;
  std::deque<GroupRequest> queue_;
  std::map<int, double> building_;  // by entry: when it was last requested, in ms
  std::map<int, Built> awaited_;    // by entry: built, and not yet taken
  std::list<Built> kept_;           // the last used first
  size_t awaited_bytes_ = 0, kept_bytes_ = 0;
  Stopwatch clock_;
  double requested_at_ = 0;
  int first_entry_ = 0;                // of the requests; it is built even where the others fill the memory
  std::vector<std::jthread> workers_;  // last, so that they stop first
};

}  // namespace splinecast
