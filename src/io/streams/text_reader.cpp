#include "io/streams/text_reader.h"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <limits>

#include "base/numbers.h"
#include "base/text.h"
#include "io/input_limits.h"
#include "platform/parallel.h"

namespace splinecast::io {
namespace {

// `at` is a blank. The character after it must be in view, unless the stream ends there.
bool ends_line(const char* at, const char* end) {
  return *at == '\n' || (*at == '\r' && (at + 1 == end || at[1] != '\n'));
}

// Counts up to 16 without a branch, since the padding of a column differs from number to number.
size_t leading_spaces(const char* at) {
  static_assert(std::endian::native == std::endian::little);
  std::array<uint64_t, 2> words{};
  std::memcpy(words.data(), at, sizeof words);
  const auto spaces = [](uint64_t word) -> size_t { return std::countr_zero(word ^ 0x2020202020202020) / 8; };
  return spaces(words[0]) + spaces(words[0]) / 8 * spaces(words[1]);
}

std::string_view comma_hint(std::string_view text) {
  return text.find(',') == text.npos ? "" : "; numbers take a decimal point, and blanks between them";
}

constexpr size_t text_share_bytes = 1 << 18;
constexpr size_t most_text_shares = 16;

struct SampleRun {
  size_t end = 0;  // in the text
  size_t samples = 0;
  size_t lines = 0;
  bool odd = false;  // it ends at something that is no plain number

  void append(const SampleRun& next) { *this = {next.end, samples + next.samples, lines + next.lines, next.odd}; }
};

// `word` is the text of `value`. False if the type cannot hold it.
template <typename T>
bool store_sample(double value, std::string_view word, char* out) {
  T number{};
  if constexpr (std::is_floating_point_v<T>) {
    number = static_cast<T>(value);
  } else if (const auto read = std::from_chars(word.data(), word.data() + word.size(), number);
             read.ec != std::errc() || read.ptr != word.data() + word.size()) {
    // Other spellings, such as 12.0, go through the double.
    const double limit = std::ldexp(1.0, std::numeric_limits<T>::digits);
    if (value != std::floor(value) || value >= limit || value < (std::is_signed_v<T> ? -limit : 0)) return false;
    number = static_cast<T>(value);
  }
  std::memcpy(out, &number, sizeof number);
  return true;
}

// In the order of ScalarType. No text holds float16.
constexpr decltype(&store_sample<double>) sample_stores[] = {
    store_sample<uint8_t>,  store_sample<int8_t>,   store_sample<uint16_t>,
    store_sample<int16_t>,  store_sample<uint32_t>, store_sample<int32_t>,
    store_sample<uint64_t>, store_sample<int64_t>,  nullptr,
    store_sample<float>,    store_sample<double>};

struct SampleScanner {
  std::string_view text;
  ScalarType type{};
  bool commas = false;
  size_t width = width_of(type);

  bool store(double value, std::string_view word, char* out) const {
    // The usual case is inlined.
    if (type == ScalarType::float64) return store_sample<double>(value, word, out);
    return sample_stores[static_cast<size_t>(type)](value, word, out);
  }

  // Reads up to `most` numbers that begin from `first` to before `last`. `out` may be null.
  SampleRun scan(size_t first, size_t last, char* out, size_t most) const {
    SampleRun run;
    const char* at = text.data() + first;
    const char* end = text.data() + text.size();
    while (run.samples < most && at < text.data() + last) {
      if (text.data() + last - at > 16) at += leading_spaces(at);
      if (is_blank(*at) || (commas && *at == ',')) {
        run.lines += ends_line(at++, end);
        continue;
      }
      double value = 0;
      const char* next = scan_number(at, end, value);
      run.odd = !next || static_cast<size_t>(next - at) >= max_word_bytes ||
                (next != end && !is_blank(*next) && *next != '-' && *next != '*' && !(commas && *next == ','));
      run.odd = run.odd || (out && !store(value, {at, next}, out + run.samples * width));
      if (run.odd) break;
      ++run.samples;
      at = next;
    }
    run.end = at - text.data();
    return run;
  }

  // The same from the start, with the text cut at blanks and shared among threads. It stops before the share that
  // holds the last number wanted.
  SampleRun scan_in_shares(size_t last, char* out, size_t most, LargeVector<char>& scratch) const {
    const size_t shares = std::min(last / text_share_bytes, most_text_shares);
    SampleRun whole;
    if (shares < 2 || most < text_share_bytes / 8) return whole;
    const auto cut = [&](size_t share) -> size_t {
      return share == 0
                 ? 0
                 : std::find_if(text.begin() + share * (last / shares), text.begin() + last, is_blank) - text.begin();
    };
    constexpr size_t room = text_share_bytes;  // a share is under twice this long, and a number takes two bytes
    if (scratch.size() < shares * room * width) scratch = LargeVector<char>(shares * room * width);
    std::vector<SampleRun> runs(shares);
    parallel_for(shares, 1, [&](size_t share, size_t next) {
      runs[share] = scan(cut(share), cut(next), out ? &scratch[share * room * width] : nullptr, room);
    });
    for (size_t share = 0; share < shares && whole.end == cut(share) && whole.samples + runs[share].samples < most;
         ++share) {
      if (out) std::memcpy(out + whole.samples * width, &scratch[share * room * width], runs[share].samples * width);
      whole.append(runs[share]);
    }
    return whole;
  }
};

}  // namespace

std::vector<double> leading_numbers(std::string_view text) {
  std::vector<double> numbers;
  const char* end = text.data() + text.size();
  for (const char* at = text.data(); (at = std::find_if_not(at, end, is_blank)) != end;) {
    double value = 0;
    at = scan_number(at, end, value);
    if (!at || (at != end && !is_blank(*at) && *at != '-' && *at != '!' && *at != '#')) break;
    numbers.push_back(value);
  }
  return numbers;
}

TextReader::TextReader(Stream& stream, size_t first_line)
    : stream_(&stream), line_(first_line), last_line_(first_line), header_start_(stream.position()) {
  const std::string_view head = stream_->peek(3);
  if (head.starts_with("\xEF\xBB\xBF")) stream_->consume(3);
  if (head.starts_with("\xFF\xFE") || head.starts_with("\xFE\xFF")) fail("the text is UTF-16; save it as UTF-8");
}

std::optional<std::string> TextReader::line() {
  check_header_size();
  last_line_ = line_;
  size_t length = 0;
  std::string_view text;
  do {
    text = stream_->peek(length + 2);
    const size_t searched = length;
    length =
        std::find_if(text.begin() + length, text.end(), [](char c) { return c == '\n' || c == '\r'; }) - text.begin();
    if (length > max_line_bytes) fail("the line is longer than the limit of {} bytes", max_line_bytes);
    if (length == searched) break;
  } while (length + 2 > text.size());
  if (text.empty()) return std::nullopt;
  std::string whole(text.substr(0, length));
  stream_->consume(std::min(text.size(), length + (text.substr(length).starts_with("\r\n") ? 2 : 1)));
  ++line_;
  return whole;
}

std::string TextReader::require_line(std::string_view what) {
  auto text = line();
  if (!text) fail("the file is cut short before {}", what);
  return std::move(*text);
}

std::optional<std::string> TextReader::filled_line() {
  skip_blanks();
  const auto text = line();
  return text ? std::optional(std::string(trim(*text))) : std::nullopt;
}

std::string TextReader::require_filled_line(std::string_view what) {
  skip_blanks();
  return std::string(trim(require_line(what)));
}

std::string TextReader::peek_word() {
  skip_blanks();
  const std::string_view text = stream_->peek(max_word_bytes).substr(0, max_word_bytes);
  return {text.begin(), std::ranges::find_if(text, is_blank)};
}

std::string TextReader::word() {
  std::string text = peek_word();
  last_line_ = line_;
  if (text.size() == max_word_bytes) fail("{} is longer than any word or number may be", excerpt(text));
  stream_->consume(text.size());
  return text;
}

double TextReader::number(std::string_view what) {
  const std::string text = peek_word();
  last_line_ = line_;
  if (text.empty()) fail("the file is cut short before {}", what);
  double value = 0;
  const char* end = scan_number(text.data(), text.data() + text.size(), value);
  // In a full column, a minus sign follows the number before it with no blank.
  if (!end || (end != text.data() + text.size() && *end != '-'))
    fail("{} is not a number, as {} must be", excerpt(text), what);
  stream_->consume(end - text.data());
  return value;
}

glm::dvec3 TextReader::vector(std::string_view what) { return {number(what), number(what), number(what)}; }

int64_t TextReader::integer(std::string_view what) { return whole(number(what), what); }

int64_t TextReader::whole(double value, std::string_view what) const {
  if (!(std::abs(value) < 0x1p53) || value != std::floor(value))
    fail("{} must be a whole number, and is {}", what, value);
  return static_cast<int64_t>(value);
}

std::vector<double> TextReader::number_line(std::string_view what, size_t least) {
  const std::string text = require_filled_line(what);
  std::vector<double> numbers = leading_numbers(text);
  if (numbers.size() < least)
    fail("{} stands where {} numbers are due for {}{}", excerpt(text), least, what, comma_hint(text));
  return numbers;
}

glm::dvec3 TextReader::vector_line(std::string_view what) {
  const auto numbers = number_line(what, 3);
  return {numbers[0], numbers[1], numbers[2]};
}

void TextReader::require_samples(uint64_t count) const {
  if (count > stream_->most_left() / 2 + 1)
    fail("the file is cut short: {} samples are due, and at most {} bytes are left", count, stream_->most_left());
}

void TextReader::samples(ScalarType type, char* out, size_t count) {
  if (type == ScalarType::float16) fail("samples in text cannot have the type float16");
  constexpr size_t usual_sample_bytes = 12;
  bool plain = true;  // after an odd sample, threads would do their work over and over
  for (size_t done = 0; done < count;) {
    // Work in place on what is buffered, but begin no number that the buffer may hold only a part of.
    const size_t wanted = std::clamp(plain ? (count - done) * usual_sample_bytes : 0, 2 * max_word_bytes,
                                     most_text_shares * text_share_bytes);
    const std::string_view text = stream_->peek(wanted);
    const SampleScanner scanner{text, type, commas_};
    const size_t safe_end = text.size() < wanted ? text.size() : text.size() - max_word_bytes;
    const auto place = [&](size_t ahead) { return out ? out + (done + ahead) * scanner.width : nullptr; };
    SampleRun run = plain ? scanner.scan_in_shares(safe_end, place(0), count - done, shares_) : SampleRun();
    run.append(scanner.scan(run.end, safe_end, place(run.samples), count - done - run.samples));
    stream_->consume(run.end);
    line_ += run.lines;
    if (run.odd || text.empty()) {
      read_odd_sample(type, place(run.samples));
      ++run.samples;
      plain = false;
    }
    done += run.samples;
    if (run.samples > 0) restart_header();
    check_header_size();
  }
  last_line_ = line_;
}

void TextReader::read_odd_sample(ScalarType type, char* out) {
  const std::string text = peek_word();
  last_line_ = line_;
  if (text.empty()) fail("the file is cut short: it ends among the samples");
  const size_t stars = std::min(text.find_first_not_of('*'), text.size());
  const bool overflow = stars >= 4 && (!out || SampleScanner{"", type}.store(NAN, "", out));
  if (!overflow && is_integer(type)) fail("{} stands where a sample of the type {} is due", excerpt(text), name(type));
  if (!overflow) fail("{} stands where a sample is due{}", excerpt(text), comma_hint(text));
  stream_->consume(stars);
  has_overflows_ |= out != nullptr;
}

void TextReader::report_overflows(std::vector<std::string>& warnings) const {
  if (has_overflows_) warnings.emplace_back("some samples are written as asterisks, and are read as NaN");
}

void TextReader::check_header_size() const {
  if (stream_->position() - header_start_ > max_header_bytes) {
    fail("the text before the samples is longer than the limit of {} bytes", max_header_bytes);
  }
}

void TextReader::skip_blanks() {
  for (std::string_view text; !(text = stream_->peek(2)).empty() && is_blank(text[0]);) {
    line_ += ends_line(text.data(), text.data() + text.size());
    stream_->consume(1);
    check_header_size();
  }
  check_header_size();
}

}  // namespace splinecast::io
