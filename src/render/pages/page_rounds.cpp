#include "render/pages/page_rounds.h"

#include "base/error.h"

namespace splinecast {

void PageDemand::note(std::span<const GroupRequest> requests) {
  if (requests.empty()) return;
  const GroupRequest& first = requests.front();
  const Volume& volume = first.volume->volume();
  loading = {volume.name, volume.named_level.value_or(0) + first.grid->number, requests.size()};
}

std::optional<FrameWork> PageRounds::queue_next(double limit) {
  constexpr double ms_to_wait = 4;
  if (pass_ == passes_.size()) return std::nullopt;
  const bool waits = passes_[pass_].waits;
  // Another view may have taken pages that these stretches count on. The rays keep their places.
  if (!marches_.empty() && pool_->evictions() != evictions_) {
    marches_ = {};
    reports_.unfinished = true;
  }
  if (!marches_.empty()) return marches_.queue_next(limit);

  if (waits && !reports_.requests.empty()) {
    demand_->note(reports_.requests);
    pool_->serve(*backend_, reports_.requests, ms_to_wait, true, demand_->marks_gaps);
  } else if (!reports_.unfinished || (!waits && reports_.samples == 0)) {
    end_pass();
  } else {
    start_round();
    if (!marches_.empty()) return marches_.queue_next(limit);
  }
  return FrameWork();
}

void PageRounds::start_round() {
  constexpr int most_idle_rounds = 100;
  const PagedPass& pass = passes_[pass_];
  const int turn = reports_.first_turn;
  reports_ = pool_->listen(*backend_, [&] { pass.reach(std::exchange(begun_, true)); }, pass.grids);
  evictions_ = pool_->evictions();
  idle_rounds_ = reports_.samples > 0 || reports_.first_turn != turn ? 0 : idle_rounds_ + 1;
  if (idle_rounds_ > most_idle_rounds)
    fail("one step of a ray needs more pages than the device's memory holds; raise --max-memory or lower --step");
  if (pass.waits) pool_->prepare(reports_.requests);
  if (reports_.samples > 0) pass.plan_march(marches_, reports_.samples);
}

void PageRounds::end_pass() {
  if (reports_.unfinished) {
    // Coarser levels are loaded first.
    demand_->put_off.insert(demand_->put_off.begin(), reports_.requests.begin(), reports_.requests.end());
  } else if (!reports_.beyond) {
    pass_ = passes_.size() - 1;
  } else {
    while (!passes_[pass_].waits) ++pass_;
  }
  ++pass_;
  reports_ = {.samples = 1, .unfinished = true};
}

}  // namespace splinecast
