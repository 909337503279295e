// The VolumeSource of every format that stores its frames as one array.
#pragma once

#include <memory>

#include "data/volume_source.h"
#include "io/volumes/layout.h"
#include "io/volumes/value_reader.h"

namespace splinecast::io {

// `info` gives the type and the scale, and takes its dims and axes from `layout`.
// Regions of plain data are read in place. Other data is decoded straight into the block, and to its end the first
// time. Only when reads would keep going over the same data is it all kept: in memory, or if it is large, on disk.
std::unique_ptr<VolumeSource> open_array(GridInfo info, const Layout& layout, StoredValues stored);
// The same for values that had to be decoded to reach the rest of the header.
std::unique_ptr<VolumeSource> open_array(GridInfo info, const Layout& layout, LargeVector<char> values);

}  // namespace splinecast::io
