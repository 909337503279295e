#include "data/block_cache.h"

#include "platform/host_memory.h"
#include "platform/system.h"

namespace splinecast {
namespace {

// With its bookkeeping.
size_t cached_bytes(const Block& block) { return block.bytes.size() + 320; }

}  // namespace

std::shared_ptr<BlockCache> BlockCache::shared() {
  static std::mutex mutex;
  static std::weak_ptr<BlockCache> last;
  const std::scoped_lock lock(mutex);
  // The rest is for previews, and for the blocks that threads are working on.
  const size_t capacity = host_memory_bytes() / 2;
  auto cache = last.lock();
  if (!cache || cache->capacity() != capacity) last = cache = std::make_shared<BlockCache>(capacity);
  return cache;
}

BlockCache::Shared BlockCache::find_or_make(const Key& key, double cost, const std::function<Block()>& make) {
  std::unique_lock lock(mutex_);
  const auto [found, is_new] = entries_.try_emplace(key);
  Entry& entry = found->second;
  if (is_new) {
    lock.unlock();
    Shared made;
    try {
      made = std::make_shared<const Block>(make());
    } catch (...) {
      lock.lock();
      entries_.erase(found);
      made_.notify_all();
      throw;
    }
    lock.lock();
    used_ += cached_bytes(*made);
    while (used_ > capacity_ && !queue_.empty()) {
      clock_ = queue_.begin()->first;
      erase(entries_.find(queue_.begin()->second));
    }
    entry.block = std::move(made);
    made_.notify_all();
  } else if (entry.block) {
    queue_.erase(entry.turn);
  } else {
    return nullptr;
  }
  entry.turn = queue_.emplace(clock_ + cost, key);
  Shared block = entry.block;
  if (freed_ > std::max<size_t>(capacity_ / 2, 32 << 20)) {
    freed_ = 0;
    lock.unlock();
    release_freed_memory();
  }
  return block;
}

void BlockCache::wait_for(const Key& key) {
  std::unique_lock lock(mutex_);
  made_.wait_for(lock, std::chrono::milliseconds(20), [&] {
    const auto found = entries_.find(key);
    return found == entries_.end() || found->second.block;
  });
}

void BlockCache::forget(const void* owner) {
  const std::scoped_lock lock(mutex_);
  for (auto entry = entries_.lower_bound({owner, {}}); entry != entries_.end() && entry->first.first == owner;)
    entry = erase(entry);
}

BlockCache::Entries::iterator BlockCache::erase(Entries::iterator entry) {
  used_ -= cached_bytes(*entry->second.block);
  freed_ += cached_bytes(*entry->second.block);
  queue_.erase(entry->second.turn);
  return entries_.erase(entry);
}

}  // namespace splinecast
