#include "io/tables/point_writer.h"

#include <cerrno>
#include <cfloat>
#include <charconv>
#include <cmath>
#include <system_error>

#include "base/error.h"
#include "io/npy.h"
#include "platform/parallel.h"

namespace splinecast::io {
namespace {

constexpr size_t most_held_bytes = 16 << 20;

void write_all(std::FILE* file, std::string_view bytes, std::string_view what) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), file) != bytes.size() || std::fflush(file) != 0) {
    fail("{}: cannot write: {}", what, std::generic_category().message(errno));
  }
}

}  // namespace

void append_number(std::string& text, TableNumber value, Digits digits) {
  char letters[32];
  const auto append = [&](auto number) { text.append(letters, std::to_chars(letters, std::end(letters), number).ptr); };
  const double rounded = static_cast<double>(value) + 0.0;  // adding 0 turns -0 into 0
  if (std::isnan(rounded)) {
    text += "nan";
  } else if (digits == Digits::integer && value >= -0x1p63L && value < 0x1p64L && value == std::floor(value)) {
    value < 0 ? append(static_cast<int64_t>(value)) : append(static_cast<uint64_t>(value));
  } else if (digits == Digits::float32 && std::abs(rounded) >= FLT_MIN && std::abs(rounded) <= FLT_MAX) {
    append(static_cast<float>(rounded));
  } else {
    append(rounded);
  }
}

PointWriter::PointWriter(const std::string& path, Form form, std::vector<OutputColumn> columns)
    : form_(form), columns_(std::move(columns)) {
  if (!path.empty()) file_.emplace(path);
  if (form_ == Form::npy) put(npy_start());
  if (form_ == Form::json) put("[");
  for (size_t i = 0; i < columns_.size() && form_ == Form::csv; ++i) {
    put(fmt::format("{}{}", columns_[i].name, i + 1 < columns_.size() ? ',' : '\n'));
  }
}

std::string PointWriter::npy_start() const {
  const int64_t shape[] = {static_cast<int64_t>(rows_), static_cast<int64_t>(columns_.size())};
  return npy_header(ScalarType::float64, shape);
}

void PointWriter::append_rows(std::string& text, std::span<const TableNumber> numbers, bool first) const {
  const bool json = form_ == Form::json;
  for (size_t at = 0; at < numbers.size(); first = false) {
    if (json) text += first ? "\n    [" : ",\n    [";
    for (const OutputColumn& column : columns_) {
      const TableNumber value = numbers[at++];
      if (json && !std::isfinite(value)) {
        text += "null";
      } else {
        append_number(text, value, column.digits);
      }
      text += ',';
    }
    text.back() = json ? ']' : '\n';
  }
}

void PointWriter::write(std::span<const TableNumber> numbers) {
  const size_t width = columns_.size();
  const size_t rows = numbers.size() / width;
  if (form_ == Form::npy) {
    const std::vector<double> doubles(numbers.begin(), numbers.end());
    for (size_t column = 0; column < width; ++column) {
      for (size_t at = column; at < numbers.size() && columns_[column].digits == Digits::integer; at += width)
        rounded_integers_ |= std::islessgreater(numbers[at], doubles[at]);
    }
    put({reinterpret_cast<const char*>(doubles.data()), doubles.size() * sizeof(double)});
  } else {
    constexpr size_t piece_rows = 1 << 12;
    std::vector<std::string> pieces(rows / piece_rows + 1);
    parallel_for(rows, piece_rows, [&](size_t begin, size_t end) {
      std::string text;
      append_rows(text, numbers.subspan(begin * width, (end - begin) * width), rows_ + begin == 0);
      pieces[begin / piece_rows] = std::move(text);
    });
    for (const std::string& piece : pieces) put(piece);
  }
  rows_ += rows;
}

void PointWriter::put(std::string_view bytes) {
  if (file_) return file_->write(bytes);
  held_ += bytes;
  if (held_.size() < most_held_bytes) return;
  if (!spool_) spool_.emplace(0);
  spool_->append(held_.data(), held_.size());
  held_.clear();
}

void PointWriter::commit(std::string_view before, std::string_view after) {
  if (form_ == Form::json) put("\n  ]");
  if (file_) {
    if (form_ == Form::npy) file_->write_at(0, npy_start());
    return file_->commit();
  }
  constexpr std::string_view output = "standard output";
  write_all(stdout, before, output);
  std::string block;
  for (uint64_t at = 0; spool_ && at < spool_->size(); at += block.size()) {
    block.resize(std::min<uint64_t>(spool_->size() - at, 1 << 20));
    spool_->read_at(at, block.data(), block.size());
    write_all(stdout, block, output);
  }
  write_all(stdout, held_, output);
  write_all(stdout, after, output);
}

}  // namespace splinecast::io
