// The columns of point and particle tables, and the names that they go by.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace splinecast::io {

enum class TableKind { points, particles };

// A row as it is read: x, y, z, and for particles vx, vy, vz, charge and mass.
constexpr size_t position_columns = 3;
constexpr size_t row_width(TableKind kind) { return kind == TableKind::points ? position_columns : 8; }
std::string_view column_name(size_t column);
// What a column holds when the table lacks it.
double column_default(size_t column);

// For each column of a row, which of the table's fields holds it.
using ColumnMap = std::vector<std::optional<size_t>>;

// Fails where two fields have the same claim to a column.
ColumnMap columns_by_name(TableKind kind, std::span<const std::string_view> names);
// For a table with no names, whose numbers are the `count` fields from `first` on. Fails where that is ambiguous.
ColumnMap columns_by_position(TableKind kind, size_t first, size_t count, std::vector<std::string>& warnings);

}  // namespace splinecast::io
