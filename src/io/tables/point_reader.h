#pragma once

#include <functional>
#include <string>

#include "base/progress.h"
#include "io/tables/point_columns.h"

namespace splinecast::io {

// Some rows of a table, in its order.
struct PointBatch {
  std::vector<double> numbers;  // one for each of `fields`, row by row
  std::vector<size_t> places;   // for each row: its line in a text, or its index in an array
  std::string_view place_name;  // "line" or "row"
  ColumnMap fields;             // a column that the table lacks holds its default
};

using BatchReceiver = std::function<void(const PointBatch&)>;

// The name by which messages call `path`.
std::string table_name(const std::string& path);

// Hands a text table or a .npy array to `receive` in batches, so that memory does not grow with the file. `path` may
// be compressed, a pipe, or `-` for standard input. Errors in the table begin with its name. Returns the warnings.
// Positions come in the world coordinates of `grid`, unless the kind is `indices`.
std::vector<std::string> read_point_table(const std::string& path, TableKind kind, const GridInfo& grid,
                                          const BatchReceiver& receive, const Progress& progress = {},
                                          ExtraColumns extra = {});

}  // namespace splinecast::io
