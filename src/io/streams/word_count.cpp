#include "io/streams/word_count.h"

#include <cstring>
#include <optional>

#include "base/text.h"
#include "io/input_limits.h"
#include "platform/parallel.h"

namespace splinecast::io {
namespace {

constexpr size_t counted_share_bytes = 1 << 18;  // stays in a core's cache
constexpr size_t share_margin = 4 * max_word_bytes;

using ByteLanes [[gnu::vector_size(16)]] = signed char;  // comparisons give -1 or 0 in each lane

ByteLanes lanes_at(const char* text) {
  ByteLanes lanes;
  std::memcpy(&lanes, text, sizeof lanes);
  return lanes;
}

uint64_t lane_sum(ByteLanes lanes) {
  uint64_t sum = 0;
  for (size_t lane = 0; lane < sizeof lanes; ++lane) sum += lanes[lane];
  return sum;
}

// The numbers and lines that begin in `text`, which is followed by 32 more bytes. A number counts at the character
// before it. Empty if anything there may be no number, or is hard to tell from two.
std::optional<WordCount> count_plain_numbers(std::string_view text, char separator) {
  constexpr ByteLanes lane_numbers = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  constexpr size_t most_summed = 127 * sizeof(ByteLanes);
  const auto parts = [&](ByteLanes bytes) { return (bytes <= ' ') | (bytes == static_cast<signed char>(separator)); };
  WordCount count;
  ByteLanes odd{};
  for (size_t first = 0; first < text.size(); first += most_summed) {
    ByteLanes words{}, lines{};
    const auto add = [&](const char* at, ByteLanes within) {
      const ByteLanes here = lanes_at(at), next = lanes_at(at + 1), blank = parts(here);
      const ByteLanes exponent = (here | 0x21) == 'e';  // E, e, D or d
      // In a full column a minus sign begins a number, as in 1.0-2.0. In 1.0-100 it does not.
      const ByteLanes joined = (next == '-') & ~blank & ~exponent;
      const ByteLanes fraction = (lanes_at(at + 2) == '.') | (lanes_at(at + 3) == '.');
      const ByteLanes spelt = ((here >= '+') & (here <= '9')) | exponent | ((here | 0x20) == 'n') | (here == 'a');
      odd |= (~(blank | spelt) | (here < '\t') | (joined & ~fraction)) & within;
      words -= ((blank & ~parts(next)) | joined) & within;
      lines -= ((here == '\n') | ((here == '\r') & (next != '\n'))) & within;
    };
    const size_t last = std::min(first + most_summed, text.size());
    size_t at = first;
    for (; at + sizeof(ByteLanes) <= last; at += sizeof(ByteLanes)) add(&text[at], ~ByteLanes{});
    if (at < last) add(&text[at], lane_numbers < static_cast<signed char>(last - at));
    count.words += lane_sum(words);
    count.lines += lane_sum(lines);
  }
  return lane_sum(odd & 1) == 0 ? std::optional(count) : std::nullopt;
}

struct CountedShare {
  WordCount count;
  size_t end = 0;  // in its text
};

// `text` has `bytes` and the margin. Both ends move on to where a word ends, as those of the shares beside it do.
std::optional<CountedShare> count_share(std::string_view text, size_t bytes, bool is_first, char separator) {
  const auto parts = [&](size_t at) { return is_blank(text[at]) || text[at] == separator; };
  const auto word_end = [&](size_t from) -> std::optional<size_t> {
    for (size_t at = from + 1; at < from + share_margin / 2; ++at) {
      if (parts(at) && !parts(at - 1)) return at;
    }
    return std::nullopt;
  };
  if (text.size() < bytes + share_margin) return std::nullopt;
  const auto begin = is_first ? 0 : word_end(0), end = word_end(bytes);
  auto count = begin && end ? count_plain_numbers(text.substr(*begin, *end - *begin), separator) : std::nullopt;
  if (!count) return std::nullopt;
  count->words += !parts(*begin);
  return CountedShare{*count, *end};
}

}  // namespace

WordCount pass_plain_numbers(Stream& stream, uint64_t most, char separator) {
  constexpr size_t most_shares = 256, shares_per_task = 4;
  WordCount passed;
  // Few shares at first, since all that follow an odd one are counted in vain.
  for (size_t allowed = 1; most - passed.words > 2 * share_margin; allowed = std::min(2 * allowed, most_shares)) {
    // A number and its blank take two bytes, so these cannot hold too many.
    const uint64_t safe_bytes = 2 * (most - passed.words - share_margin);
    const size_t bytes = std::min(safe_bytes, counted_share_bytes);
    std::vector<std::optional<CountedShare>> shares(stream.file() ? std::min(allowed, safe_bytes / bytes) : 1);
    if (shares.size() == 1) {
      shares[0] = count_share(stream.peek(bytes + share_margin), bytes, true, separator);
    } else {
      parallel_for(shares.size(), shares_per_task, [&](size_t begin, size_t end) {
        LargeVector<char> text(bytes + share_margin);
        for (size_t i = begin; i < end; ++i) {
          const size_t got = stream.file()->read_at(stream.position() + i * bytes, text.data(), text.size());
          shares[i] = count_share({text.data(), got}, bytes, i == 0, separator);
        }
      });
    }
    size_t plain = 0;
    for (; plain < shares.size() && shares[plain]; ++plain) {
      passed.words += shares[plain]->count.words;
      passed.lines += shares[plain]->count.lines;
    }
    if (plain > 0) stream.skip((plain - 1) * bytes + shares[plain - 1]->end);
    if (plain < shares.size()) break;
  }
  return passed;
}

}  // namespace splinecast::io
