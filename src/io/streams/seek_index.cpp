#include "io/streams/seek_index.h"

#include <fmt/format.h>

#include <algorithm>

#include "io/input_limits.h"
#include "io/streams/stream.h"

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

SeekMarks::SeekMarks(SeekIndex* index, const Stream& source) : index_(source.file() ? index : nullptr) {
  if (index_) data_ = fmt::format("{} {}", source.file()->identity(), source.position());
}

bool SeekMarks::due(uint64_t given) const { return index_ && given >= marked_ + seek_mark_spacing; }

void SeekMarks::add(SeekIndex::Mark mark) {
  marked_ = mark.given;
  index_->add(data_, std::move(mark));
}

std::optional<SeekIndex::Mark> SeekMarks::leap(Stream& source, uint64_t given, uint64_t most) {
  auto mark = index_->last_before(data_, given + most);
  if (!mark || mark->given <= given || mark->taken < source.position()) return std::nullopt;
  source.skip(mark->taken - source.position());
  marked_ = mark->given;
  return mark;
}

}  // namespace splinecast::io
