#pragma once

#include "io/streams/binary.h"
#include "io/streams/stream.h"
#include "io/tables/point_reader.h"

namespace splinecast::io {

// The rows of a .npy array, read a batch at a time.
class PointArray {
 public:
  // `stream` is at the signature, and must outlive this.
  PointArray(Stream& stream, TableKind kind);

  // Leaves `batch` empty at the end.
  void read(PointBatch& batch, size_t most_rows);
  const TableColumns& columns() const { return columns_; }

 private:
  std::string column_bytes(size_t field, size_t rows);

  Stream& stream_;
  uint64_t rows_ = 1;
  uint64_t fields_ = 0;
  uint64_t next_row_ = 0;
  Encoding encoding_;
  bool by_columns_ = false;
  TableColumns columns_;
  uint64_t data_start_ = 0;
  std::string all_data_;  // of an array stored by columns, in a stream that cannot seek
};

}  // namespace splinecast::io
