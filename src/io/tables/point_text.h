#pragma once

#include "io/streams/text_reader.h"
#include "io/tables/point_layout.h"
#include "io/tables/point_reader.h"

namespace splinecast::io {

// The rows of a text table, read a batch at a time. Errors name the line.
class PointText {
 public:
  // `stream` must outlive this.
  PointText(Stream& stream, TableKind kind, ExtraColumns extra);

  // Leaves `batch` empty at the end.
  void read(PointBatch& batch, size_t most_rows);
  // Reading may add to its warnings.
  const TableColumns& columns() const { return start_.layout.columns; }

 private:
  std::optional<TableLine> line_with_content();
  std::vector<TableLine> read_first_lines();
  void finish();

  TextReader text_;
  std::vector<TableLine> first_lines_;
  TableStart start_;
  RowParser parser_;
  size_t next_first_line_;
  TableLine last_row_;
};

}  // namespace splinecast::io
