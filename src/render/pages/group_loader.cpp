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
  std::map<int, Built*> by_entry;
  for (Built& built : built_) {
    built.awaited = false;
    by_entry[built.entry] = &built;
  }
  for (const GroupRequest& request : requests) {
    if (const auto built = by_entry.find(request.entry); built != by_entry.end()) {
      built->second->awaited = true;
    } else if (building_.contains(request.entry)) {
      building_[request.entry] = requested_at_;
    } else {
      queue_.push_back(request);
    }
  }
  changed_.notify_all();
}

std::pair<int, std::shared_ptr<const PageGroup>> GroupLoader::next(double ms, std::optional<int> entry) {
  std::unique_lock lock(mutex_);
  auto found = built_.end();
  const auto has_one = [&] {
    found = std::ranges::find_if(built_,
                                 [&](const Built& it) { return it.awaited && entry.value_or(it.entry) == it.entry; });
    return found != built_.end();
  };
  if (!changed_.wait_for(lock, std::chrono::duration<double, std::milli>(ms), has_one)) return {};
  const Built taken{found->entry, found->group};
  built_.erase(found);
  // A summary lives on in the page table, and what failed is tried again.
  if (!taken.group->pages.empty()) built_.push_front(taken);
  trim();
  changed_.notify_all();
  return {taken.entry, taken.group};
}

size_t GroupLoader::bytes(bool only_awaited) const {
  size_t sum = 0;
  for (const Built& built : built_) sum += built.awaited || !only_awaited ? built.group->bytes() : 0;
  return sum;
}

void GroupLoader::trim() {
  size_t sum = bytes(false);
  for (auto built = built_.end(); built != built_.begin() && sum > most_bytes_;) {
    if ((--built)->awaited) continue;
    sum -= built->group->bytes();
    built = built_.erase(built);
  }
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
    if (queue_.empty() || (bytes(true) >= most_bytes_ && queue_.front().entry != first_entry_)) return false;
    return !only_last_levels || queue_.front().grid->number == queue_.front().volume->last_level();
  };
  while (changed_.wait(lock, stop, has_job) && !stop.stop_requested()) {
    const GroupRequest request = std::move(queue_.front());
    queue_.pop_front();
    building_[request.entry] = requested_at_;
    lock.unlock();
    auto group = std::make_shared<const PageGroup>(build(request, stop));
    lock.lock();
    const bool awaited = building_.extract(request.entry).mapped() == requested_at_;
    if (group->summary.state != PAGE_UNKNOWN) built_.push_front({request.entry, std::move(group), awaited});
    trim();
    changed_.notify_all();
  }
}

}  // namespace splinecast
