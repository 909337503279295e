// A grid as the attributes of an OME-Zarr 0.4 image.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "data/grid_info.h"

namespace splinecast::io {

// OME-Zarr can place no other grid.
bool runs_along_world_axes(const GridInfo& grid);

// `ranges` has the values of each channel. What OME-Zarr has no field for is under "splinecast".
nlohmann::json ome_attributes(const GridInfo& grid, std::span<const Level> levels, std::span<const Interval> ranges);

}  // namespace splinecast::io
