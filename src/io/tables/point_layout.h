// Works out from a text table's first lines how it is written.
#pragma once

#include "io/tables/point_rows.h"

namespace splinecast::io {

struct TableLine {
  size_t number = 0;
  std::string text;
};

struct TableStart {
  RowLayout layout;
  size_t first_row = 0;  // among the lines given; their count if none is a row
  std::string header;    // as it is written; empty if there is none
};

// `lines` have content, and include the comments. Errors name the line.
TableStart find_table_start(TableKind kind, std::span<const TableLine> lines, ExtraColumns extra);

}  // namespace splinecast::io
