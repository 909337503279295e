#include "render/pages/page_table.h"

#include <algorithm>
#include <utility>

namespace splinecast {

PageTable::PageTable(int slots, int leaves) : leaves_(leaves), slots_(slots), leaf_order_(leaves), slot_order_(slots) {}

bool PageTable::has_slot(int group, int page) const { return leaves_[groups_.at(group).link].pages[page].link >= 0; }

void PageTable::use(int entry) {
  if (entry >= first_group_entry()) return;
  leaf_order_.use(entry / PAGES_IN_GROUP);
  if (const int slot = page_entry(entry).link; slot >= 0) {
    slot_order_.use(slot);
    slots_[slot] = {entry, frame_};
  }
}

bool PageTable::has_spare_slot() const {
  // Four panes take turns.
  constexpr int recent_frames = 8;
  const Slot& oldest = slots_[slot_order_.oldest()];
  return oldest.entry < 0 || oldest.frame + recent_frames < frame_;
}

void PageTable::clear_slot(int slot) {
  const int entry = std::exchange(slots_[slot], {}).entry;
  if (entry < 0) return;
  page_entry(entry).link = -1;
  changed_leaves_.insert(entry / PAGES_IN_GROUP);
  slot_order_.free(slot);
  ++evictions_;
}

void PageTable::describe(int group, const PageGroup& built) {
  Entry& own = groups_[group];
  // A group that can no longer be read loses the pages that are not loaded.
  if (own.link >= 0 && built.summary.state == PAGE_UNREADABLE) {
    for (Entry& page : leaves_[own.link].pages) page.summary = page.link < 0 ? built.summary : page.summary;
    changed_leaves_.insert(own.link);
  }
  if (own.link >= 0 && built.pages.empty()) return;
  own.summary = built.summary;
  changed_groups_.insert(group);
  if (built.pages.empty()) return;
  if (own.link < 0) {
    own.link = leaf_order_.oldest();
    const int former = std::exchange(leaves_[own.link].group, group);
    for (const Entry& page : leaves_[own.link].pages) {
      if (page.link >= 0) clear_slot(page.link);
    }
    if (groups_.erase(former) > 0) {
      changed_groups_.insert(former);
      ++evictions_;
    }
  }
  for (int i = 0; i < PAGES_IN_GROUP; ++i) leaves_[own.link].pages[i].summary = built.pages[i].summary;
  leaf_order_.use(own.link);
  changed_leaves_.insert(own.link);
}

int PageTable::give_slot(int group, int page, bool is_guess) {
  const int entry = groups_.at(group).link * PAGES_IN_GROUP + page;
  const int slot = slot_order_.oldest();
  clear_slot(slot);
  page_entry(entry).link = slot;
  use(entry);
  slots_[slot].is_guess = is_guess;
  if (is_guess) guesses_.push_back(slot);
  if (guesses_.size() > slots_.size()) guesses_.pop_front();
  changed_leaves_.insert(entry / PAGES_IN_GROUP);
  return slot;
}

bool PageTable::drop_guess() {
  while (!guesses_.empty() && !slots_[guesses_.front()].is_guess) guesses_.pop_front();
  if (guesses_.empty()) return false;
  clear_slot(guesses_.front());
  return true;
}

void PageTable::send(gpu::Backend& backend, const gpu::Buffer& table) {
  for (const int group : std::exchange(changed_groups_, {})) {
    const std::array words{(is_known(group) ? groups_[group] : Entry()).words()};
    backend.write(table, gpu::bytes_of(words), group * sizeof words);
  }
  for (const int leaf : std::exchange(changed_leaves_, {})) {
    std::array<glm::vec4, PAGES_IN_GROUP> words{};
    std::ranges::transform(leaves_[leaf].pages, words.begin(), &Entry::words);
    backend.write(table, gpu::bytes_of(words), leaf * sizeof words);
  }
}

}  // namespace splinecast
