#include "render/pages/group_loader.h"

#include <algorithm>

#include "base/error.h"
#include "platform/host_memory.h"
#include "platform/parallel.h"
#include "platform/system.h"

namespace splinecast {
namespace {

// A group's samples, its coefficients and its pages.
constexpr size_t bytes_per_worker = size_t{32} << 20;
// Work that no one has asked for in this long is given up.
constexpr double ms_to_abandon = 500;

bool is_preview(const GroupRequest& request) { return request.grid->number == request.volume->last_level(); }

}  // namespace

GroupLoader::GroupLoader() : most_bytes_(std::clamp(host_memory_bytes() / 8, bytes_per_worker, size_t{1} << 30)) {
  const size_t count = std::clamp<size_t>(host_memory_bytes() / 4 / bytes_per_worker, 1, usable_cores());
  // A coarse level that is being built may hold the others for seconds, so one more is kept for the preview.
  for (size_t i = 0; i <= count; ++i)
    workers_.emplace_back([this, i](const std::stop_token& stop) { work(stop, i == 0); });
}

void GroupLoader::request(std::span<const GroupRequest> requests) {
  const std::scoped_lock lock(mutex_);
  requested_at_ = clock_.ms();
  first_entry_ = requests.empty() ? 0 : requests.front().entry;
  queue_.clear();
  std::map<int, Built> built = std::exchange(awaited_, {});
  std::map<int, std::list<Built>::iterator> kept;
  for (auto it = kept_.begin(); it != kept_.end(); ++it) kept[it->entry] = it;
  awaited_bytes_ = 0;
  for (const GroupRequest& request : requests) {
    if (const auto found = built.extract(request.entry)) {
      await(found.mapped());
    } else if (const auto old = kept.extract(request.entry)) {
      await(*old.mapped());
      kept_bytes_ -= old.mapped()->bytes;
      kept_.erase(old.mapped());
    } else if (building_.contains(request.entry)) {
      building_[request.entry] = requested_at_;
    } else {
      queue_.push_back(request);
    }
  }
  for (const auto& [entry, unwanted] : built) keep(unwanted);
  may_work_.notify_all();
}

std::pair<int, std::shared_ptr<const PageGroup>> GroupLoader::next(double ms, std::optional<int> entry) {
  std::unique_lock lock(mutex_);
  auto found = awaited_.end();
  const auto has_one = [&] {
    found = entry ? awaited_.find(*entry) : awaited_.begin();
    return found != awaited_.end();
  };
  if (!finished_.wait_for(lock, std::chrono::duration<double, std::milli>(ms), has_one)) return {};
  const Built taken = awaited_.extract(found).mapped();
  if (awaited_bytes_ >= most_bytes_) may_work_.notify_all();
  awaited_bytes_ -= taken.bytes;
  // A summary lives on in the page table, and what failed is tried again.
  if (!taken.group->pages.empty()) keep(taken);
  return {taken.entry, taken.group};
}

void GroupLoader::await(Built built) {
  awaited_bytes_ += built.bytes;
  awaited_[built.entry] = std::move(built);
}

void GroupLoader::keep(Built built) {
  kept_bytes_ += built.bytes;
  kept_.push_front(std::move(built));
  trim();
}

void GroupLoader::trim() {
  for (; !kept_.empty() && awaited_bytes_ + kept_bytes_ > most_bytes_; kept_.pop_back())
    kept_bytes_ -= kept_.back().bytes;
}

PageGroup GroupLoader::build(const GroupRequest& request, const std::stop_token& stop) {
  const Progress progress([&](double /*share*/) {
    const std::scoped_lock lock(mutex_);
    if (stop.stop_requested() || requested_at_ - building_[request.entry] > ms_to_abandon)
      throw Error("abandoned", Error::Kind::cancelled);
  });
  try {
    return build_group(request, progress);
  } catch (const Error& error) {
    if (error.kind() == Error::Kind::cancelled) return {{.state = PAGE_UNKNOWN}};
    return {.summary = {.state = PAGE_UNREADABLE}, .failure = error.what()};
  } catch (const std::exception& error) {
    return {.summary = {.state = PAGE_UNREADABLE},
            .failure = fmt::format("{}: {}", request.volume->volume().name, error.what())};
  }
}

void GroupLoader::work(const std::stop_token& stop, bool only_last_levels) {
  keep_to_this_thread();
  std::unique_lock lock(mutex_);
  const auto has_job = [&] {
    if (queue_.empty() || (awaited_bytes_ >= most_bytes_ && queue_.front().entry != first_entry_)) return false;
    return !only_last_levels || is_preview(queue_.front());
  };
  while (may_work_.wait(lock, stop, has_job) && !stop.stop_requested()) {
    const GroupRequest request = std::move(queue_.front());
    queue_.pop_front();
    building_[request.entry] = requested_at_;
    // The preview's thread may have been waiting for this one to leave the front.
    if (!queue_.empty() && is_preview(queue_.front())) may_work_.notify_all();
    lock.unlock();
    auto group = std::make_shared<const PageGroup>(build(request, stop));
    lock.lock();
    const bool awaited = building_.extract(request.entry).mapped() == requested_at_;
    if (group->summary.state == PAGE_UNKNOWN) continue;
    const Built built{request.entry, group, group->bytes()};
    awaited ? await(built) : keep(built);
    trim();
    finished_.notify_all();
  }
}

}  // namespace splinecast
