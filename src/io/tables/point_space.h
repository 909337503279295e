// From the unit and the axes that a table states to those of a grid.
#pragma once

#include "io/tables/point_columns.h"

namespace splinecast::io {

// The identity for TableKind::indices. Fails where the two cannot be matched, and adds a warning where they differ.
glm::dmat4 world_from_table(TableKind kind, const TableColumns& columns, const GridInfo& grid,
                            std::vector<std::string>& warnings);

// Moves the positions of whole rows, and turns their velocities.
void transform_rows(TableKind kind, const glm::dmat4& matrix, std::span<double> rows, size_t width);

}  // namespace splinecast::io
