// HDF5's filters, undone outside the library: it has few of them, and runs one at a time.
#pragma once

#include <string_view>

#include "io/volumes/zarr/codecs.h"

namespace splinecast::io::hdf5 {

// Null for a filter that is left to the library. `width` is that of a value, in bytes.
zarr::Codec find_filter(int number, size_t width);

}  // namespace splinecast::io::hdf5
