#include "io/tables/point_array.h"

#include <fmt/format.h>

#include "base/error.h"
#include "io/input_limits.h"
#include "io/npy.h"

namespace splinecast::io {
namespace {

constexpr uint64_t most_array_columns = 64;

double stored_number(const Encoding& encoding, const char* bytes) {
  char native[sizeof(double)];
  std::copy_n(bytes, width_of(encoding.type), native);
  to_native_order(encoding.type, encoding.order, native, 1);
  double number = 0;
  to_doubles(encoding.type, {}, native, {&number, 1});
  return number;
}

}  // namespace

PointArray::PointArray(Stream& stream, TableKind kind) : stream_(stream) {
  const NpyHeader header = read_npy_header(stream);
  const std::vector<int64_t>& shape = header.shape;
  if (header.complex) fail("the array holds complex numbers, not positions");
  fields_ = shape.empty() ? 0 : shape.back();
  // One row on its own has at most the columns that are known, and three rows of many are x, y and z lying down.
  const bool lying_down = shape.size() == 2 && shape[0] == position_columns && fields_ > 10;
  const bool long_row = shape.size() == 1 && fields_ > row_width(kind);
  if (fields_ < position_columns || fields_ > most_array_columns || lying_down || long_row ||
      (shape.size() > 2 && header.fortran_order)) {
    fail("the array has the shape ({}), and a table has (N, 3): a row for each point{}", fmt::join(shape, ", "),
         lying_down ? "; save its transpose" : "");
  }
  for (size_t axis = 0; axis + 1 < shape.size(); ++axis) {
    if (static_cast<double>(rows_) * static_cast<double>(shape[axis]) > max_stored_values)
      fail("the array has more than {} rows", max_stored_values);
    rows_ *= shape[axis];
  }
  encoding_ = header.encoding;
  by_columns_ = header.fortran_order;
  columns_ = columns_by_position(kind, 0, fields_);
  data_start_ = stream.position();

  const uint64_t bytes = rows_ * fields_ * width_of(encoding_.type);
  stream.require(bytes);
  while (by_columns_ && stream.file() == nullptr && all_data_.size() < bytes) {
    all_data_ += stream.read(std::min<uint64_t>(bytes - all_data_.size(), 1 << 20));
  }
}

std::string PointArray::column_bytes(size_t field, size_t rows) {
  const size_t width = width_of(encoding_.type);
  const uint64_t offset = (field * rows_ + next_row_) * width;
  if (stream_.file() == nullptr) return all_data_.substr(offset, rows * width);
  std::string bytes(rows * width, '\0');
  stream_.file()->read_at(data_start_ + offset, bytes.data(), bytes.size());
  return bytes;
}

void PointArray::read(PointBatch& batch, size_t most_rows) {
  const size_t rows = std::min<uint64_t>(most_rows, rows_ - next_row_);
  const size_t width = width_of(encoding_.type);
  batch.numbers.resize(rows * columns_.fields.size());
  std::string bytes = by_columns_ ? "" : stream_.read(rows * fields_ * width);
  for (size_t column = 0; column < columns_.fields.size(); ++column) {
    const std::optional<size_t> field = columns_.fields[column];
    if (field && by_columns_) bytes = column_bytes(*field, rows);
    for (size_t row = 0; row < rows; ++row) {
      batch.numbers[row * columns_.fields.size() + column] =
          field ? stored_number(encoding_, &bytes[(by_columns_ ? row : row * fields_ + *field) * width])
                : column_default(column);
    }
  }
  if (next_row_ == 0 && fields_ == position_columns + 1 && starts_with_ids(batch.numbers, columns_.fields.size())) {
    fail("the first of the four columns may be x or the points' ids: save only the columns of x, y and z");
  }
  batch.place_name = "row";
  batch.places.resize(rows);
  for (size_t& place : batch.places) place = next_row_++;
  // This keeps the progress that the stream reports in step.
  if (by_columns_ && stream_.file() != nullptr) stream_.skip(rows * fields_ * width);
}

}  // namespace splinecast::io
