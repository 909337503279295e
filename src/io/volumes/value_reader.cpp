#include "io/volumes/value_reader.h"

#include "base/numbers.h"
#include "base/text.h"
#include "io/input_limits.h"
#include "io/volumes/format.h"
#include "platform/parallel.h"

namespace splinecast::io {
namespace {

// Most of the time goes to the first touch of each page, which threads can share.
void read_in_parallel(const File& file, uint64_t offset, char* out, size_t bytes) {
  constexpr size_t task_bytes = 2 << 20;
  const auto read = [&](size_t begin, size_t end) { file.read_at(offset + begin, out + begin, end - begin); };
  bytes <= task_bytes ? read(0, bytes) : parallel_for(bytes, task_bytes, read);
}

void warn_of_surplus(Stream& stream, std::vector<std::string>& warnings) {
  const bool only_line_end = stream.peek(3).size() < 3 && trim(stream.peek(3)).empty();
  const uint64_t surplus = stream.drain(max_surplus_bytes);
  if (!stream.file() && surplus > max_surplus_bytes)
    fail("the data inflates to more than the limit of {} bytes past what the header describes", max_surplus_bytes);
  if (!only_line_end) warnings.push_back(fmt::format("{} bytes after the last sample are ignored", surplus));
}

}  // namespace

std::function<Stream(size_t)> content_from(std::shared_ptr<const File> file, uint64_t offset) {
  return [file = std::move(file), offset](size_t /*part*/) {
    Stream stream = open_stream(file);
    stream.skip(offset);
    return stream;
  };
}

template <typename Work>
void ValueReader::in_part(size_t index, const Work& work) const {
  stored_.part_names.empty() ? work() : with_context("data file " + excerpt(stored_.part_names[index]), work);
}

ValueReader::ValueReader(StoredValues stored, uint64_t count, GridInfo& info)
    : stored_(std::move(stored)),
      info_(info),
      count_(count),
      share_(count / std::max<size_t>(stored_.part_names.size(), 1)),
      width_(width_of(info.type)) {
  for (size_t index = 0; index < count_ / share_; ++index) {
    in_part(index, [&] {
      open_part(index);
      random_access_ &= part_->stream.file() && !part_->text;
      if (!random_access_) return;
      places_.push_back({part_->stream.position(), part_->stream.file()->version()});
      if (share_ == count_) only_file_ = part_->stream.file();
      part_->stream.skip(share_ * width_);
      check_end();
    });
  }
  part_.reset();
  validated_ = random_access_;
}

void ValueReader::open_part(size_t index) {
  part_ = std::make_unique<Part>(Part{stored_.open(index)});
  if (!stored_.first_line) return part_->stream.require(share_ * width_);
  part_->text.emplace(part_->stream, *stored_.first_line).require_samples(share_);
  if (stored_.commas) part_->text->allow_commas();
}

void ValueReader::check_end() {
  if (std::optional<TextReader>& text = part_->text) {
    text->report_overflows(info_.warnings);
    const std::string next = text->word();
    const auto pieces = split_words(next, ",");
    if (!pieces.empty() && parse_number(pieces[0])) text->fail("there are more samples than the header describes");
    if (!pieces.empty() && !stored_.check_rest)
      info_.warnings.push_back(fmt::format("the text after the last sample, from {} on, is ignored", excerpt(next)));
  } else if (!stored_.check_rest) {
    warn_of_surplus(part_->stream, info_.warnings);
  }
  if (stored_.check_rest) stored_.check_rest(part_->stream, info_.warnings);
  part_->stream.drain(max_surplus_bytes);
}

void ValueReader::count_work(uint64_t count, uint64_t end, const Progress& progress) {
  const uint64_t before = work_done_.fetch_add(count);
  if (before >> 20 != (before + count) >> 20) progress(static_cast<double>(end) / static_cast<double>(count_));
}

void ValueReader::read_in_place(const StoredBox& box, char* out, const Progress& progress) {
  constexpr uint64_t values_per_report = 1 << 26;
  std::shared_ptr<const File> file = only_file_;
  size_t part = 0;
  const auto finish_part = [&] {
    if (!file) return;
    in_part(part, [&] {
      places_[part].version.require(file->version());
      file->require_unchanged();
    });
  };
  const auto read_run = [&](uint64_t first, size_t count, char* run) {
    for (uint64_t step = 0; count > 0; first += step, count -= step, run += step * width_) {
      step = std::min({count, values_per_report, share_ - first % share_});
      if (first / share_ != part) {
        finish_part();
        file.reset();
        part = first / share_;
      }
      in_part(part, [&] {
        if (!file) file = stored_.open(part).file();
        if (!file) fail("the file has changed since it was opened");
        read_in_parallel(*file, places_[part].offset + first % share_ * width_, run, step * width_);
      });
      count_work(step, first + step, progress);
    }
  };
  read_box(read_run, box, width_, out);
  finish_part();
}

// A null `out` passes over the values.
void ValueReader::decode_from_part(size_t count, char* out) {
  if (part_->text) return part_->text->samples(info_.type, out, count);
  out ? part_->stream.read(out, count * width_) : part_->stream.skip(count * width_);
}

void ValueReader::advance(uint64_t count, char* out, const Progress& progress) {
  constexpr uint64_t values_per_report = 1 << 23;
  while (count > 0) {
    // After an error, the next read must start afresh.
    const uint64_t first = std::exchange(position_, UINT64_MAX);
    const uint64_t step = std::min({count, values_per_report, share_ - first % share_});
    const bool ends_part = (first + step) % share_ == 0;
    in_part(first / share_, [&] {
      if (!part_) open_part(first / share_);
      decode_from_part(step, out);
      if (ends_part && !validated_) check_end();
    });
    if (ends_part) part_.reset();
    position_ = first + step;
    validated_ |= position_ == count_;
    count -= step;
    if (out) out += step * width_;
    count_work(step, position_, progress);
  }
}

void ValueReader::decode(uint64_t first, size_t count, char* out, const Progress& progress) {
  if (first < position_ || (validated_ && first / share_ != position_ / share_)) {
    part_.reset();
    position_ = validated_ ? first - first % share_ : 0;
  }
  advance(first - position_, nullptr, progress);
  advance(count, out, progress);
}

void ValueReader::read(const StoredBox& box, char* out, const Progress& progress) {
  if (random_access_) {
    read_in_place(box, out, progress);
  } else {
    read_box([&](uint64_t first, size_t count, char* run) { decode(first, count, run, progress); }, box, width_, out);
  }
  if (!stored_.first_line) to_native_order(info_.type, stored_.order, out, box.size());
}

void ValueReader::validate_rest(const Progress& progress) {
  if (!validated_) advance(count_ - position_, nullptr, progress);
}

}  // namespace splinecast::io
