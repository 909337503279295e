#pragma once

#include <deque>
#include <set>
#include <unordered_map>

#include "gpu/backend.h"
#include "render/pages/page_group.h"
#include "render/pages/recency.h"

namespace splinecast {

// The host's side of the page table, whose form is in kernels/core/pages.h. It decides which page has which slot, and
// which group has which leaf. Those that were used longest ago give theirs up.
class PageTable {
 public:
  PageTable(int slots, int leaves);

  // The entries of the groups follow those of the leaves.
  int first_group_entry() const { return static_cast<int>(leaves_.size()) * PAGES_IN_GROUP; }
  // The entry of the group that has this entry among its pages', or is it.
  int group_of(int entry) const { return entry < first_group_entry() ? leaves_[entry / PAGES_IN_GROUP].group : entry; }
  bool is_known(int group) const { return groups_.contains(group); }
  bool has_slot(int group, int page) const;

  void start_frame() { ++frame_; }
  // Keeps its leaf and its slot from being given up soon.
  void use(int entry);
  // Whether a slot is free, or has not been used for some frames.
  bool has_spare_slot() const;
  bool frame_uses_every_slot() const { return slots_[slot_order_.oldest()].frame == frame_; }
  // Grows whenever a page or a group loses its place.
  size_t evictions() const { return evictions_; }

  void describe(int group, const PageGroup& built);
  // Once its group is described. Returns the page's slot. A guess is one that no ray has asked for.
  int give_slot(int group, int page, bool is_guess);
  // Empties the slot of the oldest guess that no ray has used. False if there is none.
  bool drop_guess();
  // Writes what has changed.
  void send(gpu::Backend& backend, const gpu::Buffer& table);

 private:
  struct Entry {
    PageSummary summary{.state = PAGE_UNKNOWN};
    int link = -1;  // a group's leaf, or a page's slot

    glm::vec4 words() const { return {summary.range, link + 1, summary.state}; }
  };
  struct Leaf {
    int group = -1;
    std::array<Entry, PAGES_IN_GROUP> pages;
  };
  struct Slot {
    int entry = -1;
    int64_t frame = 0;  // of its last use
    bool is_guess = false;
  };

  Entry& page_entry(int entry) { return leaves_[entry / PAGES_IN_GROUP].pages[entry % PAGES_IN_GROUP]; }
  void clear_slot(int slot);

  std::unordered_map<int, Entry> groups_;
  std::vector<Leaf> leaves_;
  std::vector<Slot> slots_;
  Recency leaf_order_, slot_order_;
  std::deque<int> guesses_;  // slots, oldest first; some are guesses no longer
  std::set<int> changed_groups_, changed_leaves_;
  int64_t frame_ = 0;
  size_t evictions_ = 0;
};

}  // namespace splinecast
