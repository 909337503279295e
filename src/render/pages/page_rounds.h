#pragma once

#include "render/canvas.h"
#include "render/launch_queue.h"
#include "render/pages/page_pool.h"

namespace splinecast {

// What a frame lacks.
struct PageDemand {
  bool marks_gaps = false;
  std::vector<GroupRequest> put_off;  // by passes that did not wait
  std::optional<Loading> loading;

  void note(std::span<const GroupRequest> requests);
};

// One try at a cascade, with a level for each layer. A try that does not wait is followed by a coarser one, which takes
// over the rays that it had to leave.
struct PagedPass {
  std::vector<GroupRequest> grids;  // as in PagePool::listen
  bool waits = true;
  // Runs the kernel that reports. It is told whether the rays have begun.
  std::function<void(bool)> reach;
  // It is told PageReports::samples.
  std::function<void(LaunchQueue&, int)> plan_march;
};

// Takes rays through their passes in rounds: find how far each can go, march it so far, and load what stopped it.
class PageRounds {
 public:
  PageRounds(PagePool& pool, gpu::Backend& backend, PageDemand& demand, std::vector<PagedPass> passes)
      : pool_(&pool), backend_(&backend), demand_(&demand), passes_(std::move(passes)) {}

  // As for LaunchQueue::add_until_done.
  std::optional<FrameWork> queue_next(double limit);

 private:
  void start_round();
  void end_pass();

  PagePool* pool_;
  gpu::Backend* backend_;
  PageDemand* demand_;
  std::vector<PagedPass> passes_;
  size_t pass_ = 0;
  bool begun_ = false;
  PageReports reports_{.samples = 1, .unfinished = true};  // of this round
  LaunchQueue marches_;
  size_t evictions_ = 0;  // as the round started
  int idle_rounds_ = 0;
};

}  // namespace splinecast
