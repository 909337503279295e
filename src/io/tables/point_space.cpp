#include "io/tables/point_space.h"

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>

#include "base/error.h"
#include "base/text.h"
#include "io/volumes/geometry.h"

namespace splinecast::io {
namespace {

// A unit that is not stated is the grid's.
std::string table_unit(std::string_view spelling, const GridInfo& grid) {
  constexpr std::string_view atomic_units[] = {"au", "a.u."};
  if (spelling.empty() || (grid.unit == "bohr" && find_name(atomic_units, spelling))) return grid.unit;
  return length_unit(spelling);
}

// A velocity cannot be converted, since the unit of time follows from that of length.
void check_velocity_units(const TableColumns& columns, const GridInfo& grid, bool positions_are_scaled) {
  for (size_t column = velocity_column; column < charge_column; ++column) {
    if (!columns.fields[column]) continue;
    const std::string stated = columns.units[column].substr(0, columns.units[column].find_first_of("/ "));
    if (stated.empty() ? positions_are_scaled : metres_per(grid.unit) && table_unit(stated, grid) != grid.unit) {
      fail(
          "{} is in other lengths than the volume: give velocities in the volume's unit ({}) per unit of --dt, and "
          "positions in that unit too",
          column_name(column), grid.unit);
    }
  }
}

}  // namespace

glm::dmat4 world_from_table(TableKind kind, const TableColumns& columns, const GridInfo& grid,
                            std::vector<std::string>& warnings) {
  const GridInfo table{.unit = table_unit(columns.units[0], grid), .space = columns.space};
  for (size_t axis = 1; axis < position_columns; ++axis) {
    if (table_unit(columns.units[axis], grid) == table.unit) continue;
    fail("x and {} do not have the same unit: give one unit for x, y and z", column_name(axis));
  }
  const bool stated = !columns.units[0].empty();
  const bool indices = stated && table.unit == "voxel";
  if (kind == TableKind::indices) {
    if ((!stated || indices) && table.space == Space::none) return glm::dmat4(1);
    fail("--index is given, but the table says that its positions are in {}: leave one of the two out",
         stated ? table.unit : name(table.space));
  }

  const bool scaled = !indices && table.unit != grid.unit && metres_per(grid.unit);
  if (kind == TableKind::particles) check_velocity_units(columns, grid, scaled || (indices && grid.unit != "voxel"));
  if (indices) {
    warnings.emplace_back(
        "the positions are taken for voxel indices, counted from 0; the results are in world coordinates");
    return grid.world_from_voxel;
  }
  if (scaled && !metres_per(table.unit)) {
    fail("the positions are in {}, which is no known length: give them in {}, under the names x, y and z",
         excerpt(table.unit), grid.unit);
  }
  if (scaled) {
    warnings.push_back(fmt::format("the positions are converted from {} to the volume's {}", table.unit, grid.unit));
  } else if (table.unit != grid.unit) {
    warnings.push_back(
        fmt::format("the volume has no unit of length, so its coordinates are taken to be in {} too; "
                    "--spacing and --unit give it one",
                    table.unit));
  }
  // Slicer and ITK take a volume that states no orientation for LPS, and other programs for RAS.
  if (table.space == Space::ras && grid.space == Space::none) {
    fail(
        "the positions are in RAS, and the volume does not say how it lies: save them in LPS, or as plain x, y and z "
        "along the volume's own axes");
  }
  if (table.space != Space::none && grid.space != Space::none && table.space != grid.space) {
    warnings.push_back(
        fmt::format("the positions are converted from {} to the volume's {}", name(table.space), name(grid.space)));
  }
  return world_from_other_world(grid, table);
}

void transform_rows(TableKind kind, const glm::dmat4& matrix, std::span<double> rows, size_t width) {
  if (matrix == glm::dmat4(1)) return;
  const auto transform = [&](double* vector, double w) {
    const glm::dvec4 moved = matrix * glm::dvec4(glm::make_vec3(vector), w);
    std::copy_n(glm::value_ptr(moved), 3, vector);
  };
  for (size_t at = 0; at < rows.size(); at += width) {
    transform(&rows[at], 1);
    if (kind == TableKind::particles) transform(&rows[at + velocity_column], 0);
  }
}

}  // namespace splinecast::io
