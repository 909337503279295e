// The columns of point and particle tables, and the names that they go by.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "data/grid_info.h"

namespace splinecast::io {

enum class TableKind {
  points,
  indices,  // points that the caller knows to be voxel indices
  particles,
};

// A row as it is read: x, y, z, and for particles vx, vy, vz, charge, mass and energy. The energy is the seventh of
// seven or nine columns with no names, which is where `trace` writes it. The caller must check that it is that.
constexpr size_t position_columns = 3;
constexpr size_t velocity_column = 3;
constexpr size_t charge_column = 6;
constexpr size_t mass_column = 7;
constexpr size_t energy_column = 8;
constexpr size_t row_width(TableKind kind) {
  return kind == TableKind::particles ? energy_column + 1 : position_columns;
}
std::string_view column_name(size_t column);
// What a column holds when the table lacks it.
double column_default(size_t column);

// Their names, in lower case. Only a header can give them.
using ExtraColumns = std::span<const std::string>;

// For each column of a row, which of the table's fields holds it.
using ColumnMap = std::vector<std::optional<size_t>>;

// What a table says about its columns.
struct TableColumns {
  ColumnMap fields;
  std::vector<std::string> extra_names;          // of the last of them; empty if the table has none of those
  std::array<std::string, charge_column> units;  // of the position and the velocity, as spelt; empty where not stated
  Space space = Space::none;
  std::vector<std::string> warnings;
};

// The unit in a name such as `X (mm)`, `x [nm]`, `x/m` or `x_mm`; empty if there is none.
std::string unit_in_name(std::string_view name);
// Whether two or more of `names` are those of coordinates.
bool names_positions(std::span<const std::string_view> names);
// Fails where the names leave a doubt.
// A table has all of the `extra` columns or none. They follow the kind's own in a row.
TableColumns columns_by_name(TableKind kind, std::span<const std::string_view> names, ExtraColumns extra = {});
// For a table with no names, whose numbers are the `count` fields from `first` on. Fails where that is ambiguous.
TableColumns columns_by_position(TableKind kind, size_t first, size_t count);
// Whether what would be read as x looks like the rows' ids. `rows` have three numbers or more, and are `width` apart.
bool starts_with_ids(std::span<const double> rows, size_t width);

}  // namespace splinecast::io
