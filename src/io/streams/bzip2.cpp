#include "io/streams/bzip2.h"

#include <bit>
#include <map>

#include "base/error.h"
#include "base/text.h"
#include "io/input_limits.h"
#include "io/streams/bzip2_block.h"
#include "io/streams/seek_index.h"
#include "platform/parallel.h"

namespace splinecast::io {
namespace {

constexpr size_t bzip2_header_bytes = 4;

[[noreturn]] void refuse_damaged_bzip2() { fail("the compressed data is damaged: it is not valid bzip2"); }

// Bytes of another kind may follow the end.
bool stops_within_a_block(const File& file) {
  std::string tail(std::min<uint64_t>(file.size(), most_packed_bzip2_bytes), '\0');
  file.read_at(file.size() - tail.size(), tail.data(), tail.size());
  for (size_t bit = 8 * tail.size(); bit-- > 0;) {
    if (const Bzip2Mark mark = bzip2_mark_at(tail, bit); mark != Bzip2Mark::none) return mark == Bzip2Mark::block;
  }
  return false;
}

// Nothing in the data gives its length, but no block can hold more than so much.
void require_bzip2_blocks(Stream source, uint64_t bytes) {
  constexpr size_t mark_bytes = bzip2_mark_bits / 8;
  uint64_t most = 0;
  for (std::string_view data; most < bytes && (data = source.peek(1 << 16)).size() > mark_bytes;) {
    const size_t searched = data.size() - mark_bytes;
    for (auto bit = find_bzip2_block(data, 0); bit && *bit < 8 * searched; bit = find_bzip2_block(data, *bit + 1))
      most += most_unpacked_bzip2_bytes;
    source.consume(searched);
  }
  if (most < bytes) fail("the file is cut short: {} bytes are needed, and it can hold {} at most", bytes, most);
}

// Decodes several blocks at a time, since bzip2 is slow enough that a second pass would otherwise hurt.
class Bzip2Content {
 public:
  Bzip2Content(Stream source, SeekMarks marks) : source_(std::move(source)), marks_(std::move(marks)) {
    source_.consume(bzip2_header_bytes);
  }

  size_t operator()(char* bytes, size_t count) {
    if (!bytes) return leap(count);
    while (unread_.empty() && !finished_) next_block();
    const size_t given = unread_.copy(bytes, count);
    unread_.remove_prefix(given);
    given_ += given;
    return given;
  }

 private:
  struct Place {
    size_t bit = 0;         // of the next mark, within the source's next byte
    uint32_t checksum = 0;  // of the member's blocks so far
  };
  using SharedBlock = std::shared_ptr<const Bzip2Block>;

  void advance(size_t bits) {
    source_.skip((place_.bit + bits) / 8);
    place_.bit = (place_.bit + bits) % 8;
  }

  void next_block() {
    source_.report();
    if (marks_.due(given_)) marks_.add({given_, source_.position(), place_});
    const size_t head_bytes = (place_.bit + bzip2_mark_bits + bzip2_checksum_bits + 7) / 8;
    const std::string_view head = source_.peek(head_bytes);
    if (head.size() < head_bytes) refuse_cut_compression();
    const Bzip2Mark mark = bzip2_mark_at(head, place_.bit);
    const uint32_t checksum = bzip2_checksum_after(head, place_.bit);
    if (mark == Bzip2Mark::block) {
      block_ = take_block();
      unread_ = {block_->bytes.data(), block_->bytes.size()};
      place_.checksum = std::rotl(place_.checksum, 1) ^ checksum;
      return advance(block_->bits);
    }
    if (mark != Bzip2Mark::end || checksum != place_.checksum) refuse_damaged_bzip2();
    source_.consume(head_bytes);
    place_ = {};
    finished_ = !is_bzip2(source_.peek(bzip2_header_bytes + 1));
    if (!finished_) source_.consume(bzip2_header_bytes);
  }

  SharedBlock take_block() {
    const uint64_t bit = 8 * source_.position() + place_.bit;
    if (!ahead_.contains(bit)) decode_ahead();
    ++taken_blocks_;
    SharedBlock block = std::move(ahead_.extract(bit).mapped());
    if (block->fault == Bzip2Block::Fault::cut) refuse_cut_compression();
    if (block->fault != Bzip2Block::Fault::none) refuse_damaged_bzip2();
    return block;
  }

  // Only the first block is certain. A later mark may be one by chance, so a later block that fails is just dropped.
  void decode_ahead() {
    constexpr size_t most_blocks = 8, usual_packed_bytes = 1 << 20, most_spare_bytes = 6 << 20;
    const size_t wanted = std::clamp<size_t>(2 * std::exchange(taken_blocks_, 0), 1, most_blocks);
    ahead_.clear();
    block_.reset();
    const std::string_view data = source_.peek(most_packed_bzip2_bytes + (wanted - 1) * usual_packed_bytes);
    std::vector<size_t> starts{place_.bit};
    while (starts.size() < wanted) {
      const auto next = find_bzip2_block(data, starts.back() + 1);
      if (!next) break;
      starts.push_back(*next);
    }
    std::vector<Bzip2Block> blocks(starts.size());
    parallel_for(starts.size(), 1, [&](size_t i, size_t /*end*/) {
      blocks[i] = decode_bzip2_block(data, starts[i], i == 0 ? most_unpacked_bzip2_bytes : most_spare_bytes);
    });
    for (size_t i = 0; i < starts.size(); ++i) {
      if (i == 0 || blocks[i].fault == Bzip2Block::Fault::none)
        ahead_[8 * source_.position() + starts[i]] = std::make_shared<Bzip2Block>(std::move(blocks[i]));
    }
  }

  uint64_t leap(uint64_t most) {
    const auto mark = marks_.leap(source_, given_, most);
    if (!mark) return 0;
    place_ = std::any_cast<Place>(mark->state);
    unread_ = {};
    return mark->given - std::exchange(given_, mark->given);
  }

  Stream source_;
  SeekMarks marks_;
  Place place_;
  bool finished_ = false;
  uint64_t given_ = 0;
  SharedBlock block_;
  std::string_view unread_;                // of `block_`
  std::map<uint64_t, SharedBlock> ahead_;  // by the bit of the source at which each begins
  size_t taken_blocks_ = 0;                // since `ahead_` was filled
};

}  // namespace

bool is_bzip2(std::string_view head) {
  return head.starts_with("BZh") && head.size() >= 5 && is_digit(head[3]) && (head[4] == '1' || head[4] == '\x17');
}

Stream from_bzip2(Stream source, SeekIndex* index) {
  if (source.file() && stops_within_a_block(*source.file())) refuse_cut_compression();
  const SeekMarks marks(index, source);
  const uint64_t most_bytes = most_inflated(source.most_left(), max_bzip2_ratio);
  const auto doubts = [source](Promise promise) {
    require_bzip2_blocks(source, promise.bytes);
    return true;
  };
  return Stream({Bzip2Content(std::move(source), marks), most_bytes, doubts, marks.in_use()});
}

}  // namespace splinecast::io
