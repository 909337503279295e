#pragma once

#include <condition_variable>
#include <map>
#include <memory>
#include <mutex>

#include "base/progress.h"
#include "data/block.h"

namespace splinecast {

// Blocks that have been read or built, within a fixed size. The least recently used go first, but one that cost more
// stays longer (the GreedyDual rule). Threads may share it.
class BlockCache {
 public:
  using Key = std::pair<const void*, std::array<int, 5>>;  // the owner, and what it knows the block by
  using Shared = std::shared_ptr<const Block>;

  explicit BlockCache(size_t capacity) : capacity_(capacity) {}
  // The one cache of all that is opened under the present host_memory_bytes().
  static std::shared_ptr<BlockCache> shared();

  size_t capacity() const { return capacity_; }  // bytes

  // Calls `make` unless the block is here. Null if another thread is making it. `cost` is for each byte, from 1.
  Shared find_or_make(const Key& key, double cost, const std::function<Block()>& make);
  // Until no thread is making the block, or for a moment at most.
  void wait_for(const Key& key);
  // None of the owner's blocks may be in the making.
  void forget(const void* owner);

 private:
  using Queue = std::multimap<double, Key>;  // the next to go is first
  struct Entry {
    Shared block;  // null while it is made
    Queue::iterator turn;
  };
  using Entries = std::map<Key, Entry>;

  Entries::iterator erase(Entries::iterator entry);

  size_t capacity_;
  std::mutex mutex_;
  std::condition_variable made_;
  Entries entries_;
  Queue queue_;
  size_t used_ = 0;
  size_t freed_ = 0;  // since memory was last handed back
  double clock_ = 0;  // the turn of the last block that went
};

}  // namespace splinecast
