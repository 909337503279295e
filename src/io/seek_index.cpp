#include "io/seek_index.h"

#include <algorithm>

#include "io/input_limits.h"

namespace splinecast::io {

std::optional<SeekIndex::Mark> SeekIndex::last_before(const std::string& data, uint64_t given) const {
  const std::lock_guard lock(mutex_);
  const auto found = marks_.find(data);
  if (found == marks_.end()) return std::nullopt;
  const auto after = std::ranges::upper_bound(found->second, given, {}, &Mark::given);
  return after == found->second.begin() ? std::nullopt : std::optional(after[-1]);
}

void SeekIndex::add(const std::string& data, Mark mark) {
  const std::lock_guard lock(mutex_);
  std::vector<Mark>& marks = marks_[data];
  if (marks.empty() || mark.given >= marks.back().given + seek_mark_spacing) marks.push_back(std::move(mark));
}

}  // namespace splinecast::io
