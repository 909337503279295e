// What a format has no field for is written as text, `splinecast_KEY:=VALUE`, wherever it has room for a comment.
#pragma once

#include <map>

#include "data/grid_info.h"

namespace splinecast::io {

inline constexpr std::string_view axis_kind_names[] = {"time", "channel", "component"};

using Notes = std::map<std::string, std::string>;

// Those that say anything, of: quantity, value_unit, unit, space, reference, periodic, inverted, missing, axis0, ...
Notes notes_of(const GridInfo& grid);
// Each note between `before` and `after`.
std::string notes_text(const Notes& notes, std::string_view before, std::string_view after);

// Applies the notes found anywhere in `text`, which may be binary. Ignores any that do not fit the grid.
void read_notes(std::string_view text, GridInfo& grid);

}  // namespace splinecast::io
