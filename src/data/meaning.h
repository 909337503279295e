// What a volume's values are, which of them stand for no data, and so how they are best interpolated. The manual lists
// these rules in docs/values.md.
#pragma once

#include "data/options.h"
#include "data/read_options.h"
#include "data/volume.h"

namespace splinecast {

// Applies --quantity and --missing, once the header has been read.
void override_meaning(GridInfo& grid, const ReadOptions& options);
// Settles from the values what the header and the user have left open. A streamed volume is judged by its preview,
// and by `patches` of its finest level.
void decide_meaning(Volume& volume, std::span<const Volume> patches = {});
// The same, for `source` too, unless one of its frames has done so before.
void settle_meaning(VolumeSource& source, Volume& volume, std::span<const Volume> patches = {});

inline bool is_categorical(Quantity quantity) { return quantity == Quantity::labels || quantity == Quantity::mask; }

// What `auto` stands for where only the user's word counts.
Filter filter_for(std::optional<Quantity> named);
// What it stands for with the volume at hand.
Filter automatic_filter(const Volume& volume);

}  // namespace splinecast
